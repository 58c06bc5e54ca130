//! Any rows under a spreadsheet's headings, and any file at all.
#![no_main]

mod map_file;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let headings = b"hex,terrain,place,kind,road,river,region,faction\n";
    map_file::check(&[headings, file].concat());
    map_file::check(file);
});
