//! Any lines after one of Text Mapper's.
#![no_main]

mod map_file;

libfuzzer_sys::fuzz_target!(|text: &str| {
    map_file::check(format!("0101 hill\n{text}").as_bytes());
});
