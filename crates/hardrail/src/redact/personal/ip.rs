//! IP addresses. Loopback, unspecified and mask addresses identify nobody and are left alone.

use core::net::{Ipv4Addr, Ipv6Addr};
use std::ops::Range;

use super::context::{Context, Hint};
use super::digits::{Group, Joint};
use crate::redact::view::View;

pub(crate) fn version_4(view: &View, groups: &[Group]) -> Option<Range<usize>> {
    let octets = groups.get(..4).filter(|octets| octets[1..].iter().all(|octet| octet.joint == Joint::Dot))?;
    let (start, end) = (octets[0].start, octets[3].end);
    let mut values = [0; 4];
    for (value, octet) in values.iter_mut().zip(octets) {
        *value = view.text(octet.start, octet.end).parse().ok().filter(|_| octet.end - octet.start <= 3)?;
    }
    let address = Ipv4Addr::from(values);
    // Packet captures write the port as a fifth number.
    let goes_on = groups.get(4).is_some_and(|fifth| fifth.joint == Joint::Dot && values[0] < 100)
        || view.at(end).is_ascii_alphabetic();
    let is_inside =
        !view.starts_word(start) || view.before(start, 1) == b'.' && view.before(start, 2).is_ascii_alphanumeric();
    if goes_on || is_inside || address.is_loopback() || matches!(values[0], 0 | 255) {
        return None;
    }
    let context = Context::before(view, start);
    let is_quantity = values[0] < 100
        && octets[1..].iter().all(|octet| octet.end - octet.start == 3)
        && super::context::after(view, end) == Some(Hint::Unit);
    let looks_like_version = values[0] < 10 && values[1..].iter().all(|&value| value < 20) && values[0] != values[1];
    let names_product = matches!(view.before(start, 1), b'/' | b'-' | b'_')
        && view.before(start, 2).is_ascii_alphabetic()
        || view.follows(start, "==");
    let is_local = address.is_private() && values[0] != 10 || address.is_documentation();
    let is_version = looks_like_version
        || names_product && values[0] < 150
        || context.within(Hint::Reference, if values[0] < 30 { 3 } else { 1 });
    (!is_quantity && (is_local || context.within(Hint::Ip, 3) && !names_product || !is_version)).then_some(start..end)
}

/// `at` is the byte after a colon. Without a match, returns where to look next.
pub(crate) fn version_6(view: &View, at: usize) -> Result<Range<usize>, usize> {
    let is_part = |byte: u8| byte.is_ascii_hexdigit() || byte == b':' || byte == b'.';
    let mut start = view.run_back(at - 1, 4, |byte| byte.is_ascii_hexdigit());
    let mut end = view.run(at, 48, is_part);
    if !view.starts_word(start) {
        // The colon ends a label, as in "addr:2001:db8::1".
        start = at;
    }
    let resume = end;
    while end > at && (view.bytes[end - 1] == b'.' || view.bytes[end - 1] == b':' && view.before(end, 2) != b':') {
        end -= 1;
    }
    start += usize::from(view.bytes[start] == b':' && view.at(start + 1) != b':');
    let text = view.text(start.min(end), end);
    let without_port = text.rsplit_once(':').filter(|(_, port)| port.len() == 5).map_or(text, |(address, _)| address);
    let Ok(address) = without_port.parse::<Ipv6Addr>() else { return Err(resume) };
    // A slice such as `x[1::3]`, or a path such as `Cafe::Feed`, parses too.
    let leads_properly = address.segments()[0] >= 0x1000 && text.bytes().any(|byte| byte.is_ascii_digit())
        || address.to_ipv4_mapped().is_some();
    let is_full = !text.contains("::") && text.len() > 24;
    if (leads_properly || is_full) && !view.at(resume).is_ascii_alphabetic() {
        Ok(start..start + without_port.len())
    } else {
        Err(resume)
    }
}
