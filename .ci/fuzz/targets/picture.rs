//! A file is refused, or shrunk to a picture that is within its bounds.
#![no_main]

use tercio::draw::picture::Picture;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(picture) = Picture::read(file, 64) {
        let (width, height) = picture.size();
        assert!((1..=64).contains(&width) && (1..=64).contains(&height));
    }
});
