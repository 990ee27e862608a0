//! Lists of numbers as C initialisers, with repeats folded.

use std::collections::HashMap;

/// The shortest repeat worth folding.
const SHORTEST_REPEAT: usize = 24;
const PER_LINE: usize = 16;

/// A part in memory, or `None` for one that holds poison or must not change.
pub type Part = Option<f64>;

pub fn literal(value: f64) -> String {
    match value {
        _ if value.is_nan() => "NAN".to_owned(),
        _ if value.is_infinite() => if value < 0.0 { "-INFINITY" } else { "INFINITY" }.to_owned(),
        _ => crate::element::Format::F64.show(value),
    }
}

pub fn initialiser(parts: &[Part]) -> String {
    let keys: Vec<_> = parts.iter().map(|part| part.map_or(u64::MAX, f64::to_bits)).collect();
    let mut last_seen = HashMap::new();
    let (mut words, mut place) = (Vec::new(), 0);
    while place < parts.len() {
        let earlier = keys
            .get(place..place + SHORTEST_REPEAT)
            .and_then(|window| last_seen.insert(window, place));
        if let Some(earlier) = earlier {
            let length = keys[place..]
                .iter()
                .zip(&keys[earlier..])
                .take_while(|(now, then)| now == then)
                .count();
            words.push(format!("REPEAT, {}, {length}", place - earlier));
            place += length;
        } else {
            words.push(parts[place].map_or("__".to_owned(), literal));
            place += 1;
        }
    }
    let lines: Vec<_> = words.chunks(PER_LINE).map(|line| line.join(", ")).collect();
    format!("{{{}}}", if lines.is_empty() { "__".to_owned() } else { lines.join(",\n    ") })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(text: &str) -> Vec<Part> {
        let mut words = text.trim_matches(['{', '}']).split(',').map(str::trim);
        let mut parts = Vec::new();
        while let Some(word) = words.next() {
            if word == "REPEAT" {
                let [back, length] =
                    [(); 2].map(|()| words.next().unwrap().parse::<usize>().unwrap());
                (0..length).for_each(|_| parts.push(parts[parts.len() - back]));
            } else {
                parts.push(word.parse().ok());
            }
        }
        parts
    }

    #[test]
    fn periodic_data_folds_and_expands_to_itself() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..20 {
            let period: Vec<_> =
                (0..rng.usize(1..200)).map(|_| rng.bool().then(|| rng.f64())).collect();
            let mut parts: Vec<_> = period.iter().copied().cycle().take(20_000).collect();
            parts[rng.usize(..20_000)] = Some(-1.0);
            let text = initialiser(&parts);
            assert!(text.len() < 20_000, "{}", text.len());
            assert_eq!(expand(&text), parts);
        }
    }
}
