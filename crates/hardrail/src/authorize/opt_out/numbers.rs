//! Phone numbers, which are the same however they are grouped, and with or without their calling code.

use crate::authorize::found::contacts::DIGITS;
use crate::text::Map;

/// Two numbers are compared when this many of their last digits agree.
const KEY: usize = *DIGITS.start();
/// So many digits in a row are no coincidence.
const TELLING: usize = 9;

#[derive(Default)]
pub(super) struct Numbers(Map<String, Vec<String>>);

fn groups(run: &str) -> Vec<&str> {
    // In `+44 (0)20` the zero is dialled only at home.
    let groups = run.split("(0)").flat_map(|piece| piece.split(|c: char| !c.is_ascii_digit()));
    groups.filter(|group| !group.is_empty()).collect()
}

/// The digits that a number has both at home and from abroad, and perhaps its calling code.
fn significant(groups: &[&str]) -> Option<String> {
    let digits = groups.concat();
    let digits = digits.strip_prefix("011").filter(|rest| rest.len() > TELLING).unwrap_or(&digits);
    Some(digits.trim_start_matches('0').to_owned()).filter(|digits| DIGITS.contains(&digits.len()))
}

/// Nothing marks where a number ends and the next, or a year, begins. So any groups in a row may be one.
fn candidates(groups: &[&str]) -> Vec<String> {
    let length = |groups: &[&str]| groups.iter().map(|group| group.len()).sum::<usize>();
    let (total, mut found) = (length(groups), Vec::new());
    for start in 0..groups.len() {
        for end in (start + 1..=groups.len()).take(*DIGITS.end() + 3) {
            let (own, is_at_edge) = (length(&groups[start..end]), start == 0 || end == groups.len());
            let is_one_of_two = is_at_edge && total < 2 * TELLING && total - own >= KEY;
            if own >= TELLING.min(total) || is_one_of_two || end == start + 1 && own >= total / 2 {
                found.extend(significant(&groups[start..end]));
            }
        }
    }
    found
}

impl Numbers {
    pub fn add(&mut self, run: &str) {
        for digits in candidates(&groups(run)) {
            let listed = self.0.entry(digits[digits.len() - KEY..].to_owned()).or_default();
            // A list that repeats one number must not slow each look-up.
            if listed.iter().rev().take(64).all(|known| *known != digits) {
                listed.push(digits);
            }
        }
    }

    /// Digits that may be an id or an amount must agree in more than a local number.
    pub fn has(&self, run: &str, is_surely_one: bool) -> bool {
        let groups = groups(run);
        let is_listed = |digits: &String| {
            let is_same = |listed: &String| {
                let shared = listed.bytes().rev().zip(digits.bytes().rev()).take_while(|(a, b)| a == b).count();
                // "+44 020 ..." keeps a zero that the other form drops.
                listed == digits
                    || shared == listed.len().min(digits.len()) && (is_surely_one || shared > KEY)
                    || shared >= TELLING && listed.len() != digits.len()
            };
            self.0.get(&digits[digits.len() - KEY..]).is_some_and(|listed| listed.iter().any(is_same))
        };
        significant(&groups).map_or_else(|| candidates(&groups).iter().any(is_listed), |digits| is_listed(&digits))
    }
}
