//! Byte offsets, converted to the unit in which a host slices its strings.

/// What an offset counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    #[default]
    Bytes,
    CodePoints,
    Utf16,
}

impl Unit {
    pub(crate) fn length(self, text: &str) -> u64 {
        let length = match self {
            Unit::Bytes => text.len(),
            Unit::CodePoints => text.chars().count(),
            Unit::Utf16 => text.chars().count() + text.bytes().filter(|&byte| byte >= 0xf0).count(),
        };
        length as u64
    }
}

/// Converts offsets that lie near one another, so that a sorted list costs one pass over the text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counter {
    unit: Unit,
    bytes: u64,
    units: u64,
}

impl Counter {
    pub fn new(unit: Unit) -> Self {
        Self { unit, ..Self::default() }
    }

    /// `window` must hold both `position` and the previous one.
    pub fn convert(&mut self, window: super::Window, position: u64) -> u64 {
        let (from, to) = (window.index(self.bytes), window.index(position));
        if to >= from {
            self.units += self.unit.length(&window.text[from..to]);
        } else {
            self.units -= self.unit.length(&window.text[to..from]);
        }
        self.bytes = position;
        self.units
    }
}

/// One numbered line with `width` characters underlined from `column` (both counted from 1).
pub fn excerpt(number: usize, line: &str, column: usize, width: usize) -> String {
    const CONTEXT: usize = 48;
    let skipped = column.saturating_sub(1 + CONTEXT);
    let (lead, width) = (column.saturating_sub(1) - skipped, width.clamp(1, 160));
    let mut rest = line.chars().skip(skipped).map(|c| if c.is_control() { ' ' } else { c });
    let shown: Vec<char> = rest.by_ref().take(lead + width + CONTEXT).collect();
    let columns = |chars: &mut dyn Iterator<Item = &char>| chars.map(|&c| super::fold::columns(c)).sum::<usize>();
    let (before, after) = (if skipped > 0 { "…" } else { "" }, if rest.next().is_some() { "…" } else { "" });
    let indent = " ".repeat(columns(&mut shown.iter().take(lead)) + usize::from(skipped > 0));
    let carets = "^".repeat(columns(&mut shown.iter().skip(lead).take(width)).max(1));
    let margin = " ".repeat(number.to_string().len());
    format!("{number} | {before}{}{after}\n{margin} | {indent}{carets}", shown.iter().collect::<String>().trim_end())
}
