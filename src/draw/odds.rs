//! The chart of a roll's odds: a bar for each total, or for each band of totals.

use itertools::Itertools;

use super::chart::{Bar, Chart};
use tercio_dice::{Condition, Method, Odds};
use tercio_text::percent;

const MOST_BARS: usize = 20;
/// Where totals are many, the bar at each end also takes in the rarest, up to this chance.
const TAIL: f64 = 0.001;

/// The totals that meet `target` are highlighted.
pub fn chart(title: String, odds: &Odds, target: Option<Condition>) -> Chart {
    let starts = starts(odds, target);
    let band = |total: i64| starts.partition_point(|start| *start <= total).max(1);
    let bands: Vec<_> = odds
        .totals
        .chunk_by(|a, b| band(a.0) == band(b.0))
        .collect();
    let bars = bands.iter().enumerate().map(|(index, totals)| {
        let (mut low, mut high) = (totals[0].0, totals[totals.len() - 1].0);
        let (first, last) = (index == 0, index + 1 == bands.len());
        // A band is named for its edges, which are rounder than the totals that chance to be in it.
        if low < high {
            let number = band(low);
            low = if first { low } else { starts[number - 1] };
            high = if last { high } else { starts[number] - 1 };
        }
        let label = match (low, high) {
            _ if last && odds.max != Some(high) => format!("{low}+"),
            _ if first && odds.min != Some(low) => format!("up to {high}"),
            _ if low == high => low.to_string(),
            (..0, _) => format!("{low} to {high}"),
            _ => format!("{low}–{high}"),
        };
        let length = totals.iter().map(|(_, chance)| chance).sum();
        Bar {
            label,
            length,
            figure: percent(length),
            highlighted: target.is_some_and(|target| target.holds(low)),
        }
    });
    let bars = bars.collect_vec();
    let lead = if bars.iter().any(|bar| bar.highlighted) {
        "Bold is"
    } else {
        "The chance of"
    };
    let note = match target {
        Some(target) => format!(
            "{lead} {}: {}",
            target.words(),
            percent(odds.chance(target))
        ),
        None => "The chance of each total".to_owned(),
    };
    Chart {
        title,
        note: match odds.method {
            Method::Exact { .. } => note,
            Method::Sampled { .. } => format!("{note} (sampled)"),
        },
        bars,
    }
}

/// Where each bar begins. No bar straddles the target.
fn starts(odds: &Odds, target: Option<Condition>) -> Vec<i64> {
    let totals = odds.totals.iter().map(|(total, _)| *total);
    if odds.totals.len() <= MOST_BARS {
        return totals.collect();
    }
    let (low, high) = (odds.quantile(TAIL), odds.quantile(1.0 - TAIL));
    let cuts = match target {
        None => vec![],
        Some(Condition::AtLeast(number)) => vec![number],
        Some(Condition::AtMost(number)) => vec![number + 1],
        Some(Condition::Exactly(number)) => vec![number, number + 1],
    };
    let mut starts: Vec<_> = totals
        .filter(|total| (low..=high).contains(total))
        .take(MOST_BARS + 1)
        .collect();
    if starts.len() > MOST_BARS {
        let width = round_width((high - low) / MOST_BARS as i64 + 1);
        // Bands meet at the target, or else run as a die does: 1–5, 6–10.
        let first = low - (low - cuts.first().unwrap_or(&1)).rem_euclid(width);
        starts = (first..=high).step_by(width as usize).collect();
    }
    let least = odds.totals.first().map(|(total, _)| *total);
    let below_cut = least.filter(|_| cuts.first().is_some_and(|cut| *cut <= starts[0]));
    starts
        .into_iter()
        .chain(cuts)
        .chain(below_cut)
        .sorted()
        .dedup()
        .collect()
}

/// The least of 1, 2, 3, 5, 10, 20, 30, 50 and so on that is at least `width`.
fn round_width(width: i64) -> i64 {
    let power = 10_i64.pow(width.ilog10());
    let mut steps = [1, 2, 3, 5].into_iter().map(|step| step * power);
    steps.find(|step| *step >= width).unwrap_or(10 * power)
}

#[cfg(test)]
mod tests {
    use super::*;
    use tercio_dice::{Generator, RollRequest};

    /// The labels, with `*` on those highlighted.
    fn labels(text: &str, target: Option<i64>) -> String {
        let odds = text.parse::<RollRequest>().unwrap().rolls()[0].odds(&mut Generator::seeded(1));
        let bars = chart(String::new(), &odds, target.map(Condition::AtLeast)).bars;
        assert!((bars.iter().map(|bar| bar.length).sum::<f64>() - 1.0).abs() < 1e-9);
        let mark = |bar: &Bar| if bar.highlighted { "*" } else { "" };
        bars.iter()
            .map(|bar| format!("{}{}", bar.label, mark(bar)))
            .join(", ")
    }

    #[test]
    fn few_totals_get_a_bar_each() {
        assert_eq!(labels("d4*1000", Some(2500)), "1000, 2000, 3000*, 4000*");
        assert_eq!(labels("d2!", None), "1, 3, 5, 7, 9, 11, 13, 15, 17, 19+");
    }

    #[test]
    fn the_note_speaks_of_bold_only_where_a_bar_is() {
        let odds = "2d6".parse::<RollRequest>().unwrap().rolls()[0].odds(&mut Generator::seeded(1));
        let note = |target| chart(String::new(), &odds, Some(Condition::AtLeast(target))).note;
        assert!(note(12).starts_with("Bold is 12+"));
        assert_eq!(note(13), "The chance of 13+: 0%");
    }

    #[test]
    fn many_totals_share_bands_that_meet_at_the_target() {
        assert!(labels("d100", None).starts_with("1–5, 6–10, "));
        assert!(labels("d100", Some(43)).contains("38–42, 43–47*"));
        assert!(labels("d100-50", None).starts_with("-49 to -45, "));
        assert!(labels("20d6", Some(30)).starts_with("20–29, 30–44*"));
        assert!(labels("20d6", Some(119)).ends_with("–118, 119–120*"));
    }
}
