//! Drawing a small war and the largest one, also with `rsvg-convert` where that is installed, and
//! generating and reading their maps.

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use criterion::Criterion;
use tercio::dice::{Dice, Generator};
use tercio::draw::map::{Marker, Overlay, Scene};
use tercio::rules::map::{Hex, Map};

/// Every place is held, and every army shows a route, as the GM would see it.
fn crowd(map: &Map, armies: usize) -> Overlay {
    let mut dice = Generator::seeded(1);
    let land: Vec<Hex> = map.hexes().filter(|hex| map.is_land(*hex)).collect();
    let marker = |number: usize| {
        let hex = land[dice.pick(land.len())];
        let onward = |hex: &Hex| map.exits(*hex).next();
        Marker {
            name: format!("Army {number}"),
            faction: number % 4,
            hex,
            note: String::new(),
            remembered: false,
            in_battle: false,
            route: std::iter::successors(onward(&hex), onward)
                .take(5)
                .collect(),
        }
    };
    Overlay {
        title: "The Thirty Years' War".into(),
        factions: ["Sweden", "Empire", "France", "Denmark"]
            .map(String::from)
            .into(),
        holders: (map.places().iter().enumerate())
            .map(|(n, place)| (place.hex, n % 4))
            .collect(),
        armies: (0..armies).map(marker).collect(),
        ..Overlay::default()
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut per_army = Vec::new();
    for (width, height, armies) in [(16, 12, 20), (60, 60, 200)] {
        let map = Map::generate(1, width, height).unwrap();
        let (overlay, text) = (crowd(&map, armies), map.to_string());
        let whole = Scene::new(&map, &overlay);
        let close = whole.clone().zoom(overlay.armies[0].hex, 4);
        let mut fastest = Duration::MAX;

        let mut group = criterion.benchmark_group(format!("{width}x{height}, {armies} armies"));
        group.bench_function("draw", |bencher| {
            bencher.iter(|| {
                let start = Instant::now();
                black_box(whole.png(1.0).unwrap());
                fastest = fastest.min(start.elapsed());
            })
        });
        let svg = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&svg, whole.svg()).unwrap();
        let rsvg_convert = || Command::new("rsvg-convert").arg(svg.path()).output();
        if let Ok(theirs) = rsvg_convert() {
            assert!(theirs.status.success());
            let (own, theirs) = (whole.png(1.0).unwrap().len(), theirs.stdout.len());
            println!("{own} bytes, and {theirs} from rsvg-convert");
            group.bench_function("rsvg-convert", |bencher| bencher.iter(rsvg_convert));
        }
        group.bench_function("draw zoomed", |bencher| bencher.iter(|| close.png(1.0)));
        group.bench_function("generate", |bencher| {
            bencher.iter(|| Map::generate(1, width, height))
        });
        group.bench_function("read", |bencher| bencher.iter(|| text.parse::<Map>()));
        group.finish();
        per_army.push(fastest.as_secs_f64() / armies as f64);
    }
    println!(
        "Drawing, per army, large over small: {:.2}",
        per_army[1] / per_army[0]
    );
}
