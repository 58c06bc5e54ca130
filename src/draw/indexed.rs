//! Reduces a picture to 256 colours or fewer, which makes its file about a third of the size.
//!
//! A drawing is a few flat colours and the blends along their edges. So the flat colours are kept
//! exactly, and the work goes by runs of equal pixels. A quantiser for photographs takes longer than
//! the drawing.

use resvg::tiny_skia::Pixmap;

type Rgb = [u8; 3];

const MOST_COLOURS: usize = 256;
/// Colours that agree in the five highest bits of each channel share a bin.
const BINS: usize = 1 << 15;
/// No colour is added for a bin whose squared errors add up to less than the pixels over this.
const PIXELS_FOR_AN_ERROR: u64 = 12;

pub struct Indexed {
    pub colours: Vec<Rgb>,
    /// For each pixel, its place in `colours`.
    pub indices: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Bin {
    pixels: u32,
    longest_run: u32,
    /// Of the longest run.
    colour: Rgb,
}

impl Indexed {
    pub fn of(opaque: &Pixmap) -> Self {
        let (pixels, _) = opaque.data().as_chunks::<4>();
        let (mut bins, mut runs) = (vec![Bin::default(); BINS], Vec::new());
        for run in pixels.chunk_by(|one, next| one == next) {
            let ([red, green, blue, _], length) = (run[0], run.len() as u32);
            let number =
                u16::from(red >> 3) << 10 | u16::from(green >> 3) << 5 | u16::from(blue >> 3);
            let bin = &mut bins[usize::from(number)];
            bin.pixels += length;
            if length > bin.longest_run {
                (bin.longest_run, bin.colour) = (length, [red, green, blue]);
            }
            runs.push((number, length));
        }
        let (colours, index_of_bin) = choose(&bins, pixels.len() as u64 / PIXELS_FOR_AN_ERROR);
        let mut indices = Vec::with_capacity(pixels.len());
        for (bin, length) in runs {
            indices.resize(
                indices.len() + length as usize,
                index_of_bin[usize::from(bin)],
            );
        }
        Self { colours, indices }
    }
}

/// Adds the colour of the bin that is served worst, until none has more than the `tolerated` error.
/// Returns the colours, and the nearest one for each bin.
fn choose(bins: &[Bin], tolerated: u64) -> (Vec<Rgb>, Vec<u8>) {
    let used = bins.iter().enumerate().filter(|(_, bin)| bin.pixels > 0);
    let mut used: Vec<_> = used.map(|(number, bin)| (number, bin, u32::MAX)).collect();
    let (mut colours, mut nearest) = (Vec::new(), vec![0; BINS]);
    while colours.len() < MOST_COLOURS {
        let errors = (used.iter())
            .map(|(_, bin, distance)| (u64::from(bin.pixels) * u64::from(*distance), bin.colour));
        let worst = errors.max_by_key(|(error, _)| *error);
        let Some((_, colour)) = worst.filter(|(error, _)| *error > tolerated) else {
            break;
        };
        for (number, bin, least) in &mut used {
            let distance = squared_distance(bin.colour, colour);
            if distance < *least {
                (*least, nearest[*number]) = (distance, colours.len() as u8);
            }
        }
        colours.push(colour);
    }
    (colours, nearest)
}

fn squared_distance(one: Rgb, other: Rgb) -> u32 {
    let apart = |channel: usize| u32::from(one[channel].abs_diff(other[channel])).pow(2);
    apart(0) + apart(1) + apart(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picture(colour_at: impl Fn(usize) -> Rgb) -> Pixmap {
        let mut pixmap = Pixmap::new(256, 256).unwrap();
        for (place, pixel) in pixmap.data_mut().chunks_mut(4).enumerate() {
            pixel[..3].copy_from_slice(&colour_at(place));
            pixel[3] = u8::MAX;
        }
        pixmap
    }

    fn worst_error(pixmap: &Pixmap) -> u32 {
        let Indexed { colours, indices } = Indexed::of(pixmap);
        assert_eq!(indices.len(), 256 * 256);
        let errors = (pixmap.data().chunks(4).zip(indices)).map(|(pixel, index)| {
            squared_distance([pixel[0], pixel[1], pixel[2]], colours[usize::from(index)])
        });
        errors.max().unwrap()
    }

    #[test]
    fn flat_colours_are_kept_exactly_and_so_is_a_small_token() {
        let flat = picture(|place| match place {
            ..20 => [0xb3, 0x26, 0x1e],
            20..30_000 => [0xf7, 0xf0, 0xdd],
            _ => [0xeb, 0xe2, 0xb6],
        });
        assert_eq!(worst_error(&flat), 0);
    }

    #[test]
    fn a_picture_of_many_colours_stays_close_to_them() {
        let shaded = picture(|place| [(place % 256) as u8, (place / 256) as u8, 90]);
        assert!(worst_error(&shaded) < 24 * 24);
    }
}
