//! The tiles, features and shapes of a .wxx, within a frame that lets them be reached.
#![no_main]

mod map_file;

libfuzzer_sys::fuzz_target!(|input: (bool, &str, &str)| {
    let (is_pointy, tiles, rest) = input;
    let orientation = if is_pointy { "ROWS" } else { "COLUMNS" };
    let file = format!(
        "<map type='WORLD' hexOrientation='{orientation}'><terrainmap>Hills\t0\tWater\t1</terrainmap>\
         <tiles tilesWide='1' tilesHigh='2'><tilerow>{tiles}\n0\t0\t0\t0\n1\t0\t0\t0</tilerow></tiles>{rest}</map>"
    );
    map_file::check(file.as_bytes());
});
