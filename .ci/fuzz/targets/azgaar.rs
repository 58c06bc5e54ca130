//! The records of a .map, and the pack of a Full JSON, after headings that let them be reached.
#![no_main]

mod map_file;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let save = format!(
        "1.99|File can be loaded|||99|99\n{{\"spacing\":9,\"features\":[],{text}{}",
        "\n".repeat(32)
    );
    map_file::check(save.as_bytes());
    let json = format!(
        r#"{{"note":"Fantasy Map Generator output","grid":{{"spacing":9,"cellsX":9,"cellsY":9}},"pack":{text}}}"#
    );
    map_file::check(json.as_bytes());
});
