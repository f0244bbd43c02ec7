//! A run of digits in groups, parsed once for all the detectors of numbers.

use crate::redact::view::View;
use crate::text::fold::{self, Class};

const MAX_GROUPS: usize = 12;
const MAX_DIGITS: usize = 40;

/// What stands before a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Joint {
    #[default]
    None,
    Space,
    Hyphen,
    Dot,
    Slash,
    /// Two spaces, as text copied from a PDF has.
    Wide,
    /// An opening or closing bracket, perhaps with a space or a hyphen.
    Bracket,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Group {
    pub start: usize,
    pub end: usize,
    pub joint: Joint,
    /// Digits up to the end of this group.
    total: u8,
}

pub(crate) struct Run {
    groups: [Group; MAX_GROUPS],
    count: usize,
    digits: [u8; MAX_DIGITS],
}

/// The first groups of a run, taken as one number.
#[derive(Clone, Copy)]
pub(crate) struct Number<'a> {
    pub groups: &'a [Group],
    /// As ASCII.
    pub digits: &'a [u8],
    /// The group after it, if the run goes on.
    pub next: Option<Group>,
}

/// A space, hyphen, dot or slash at `at`, and its length.
pub(crate) fn separator(view: &View, at: usize) -> Option<(Joint, usize)> {
    match view.char_at(at) {
        (' ', _) => Some((Joint::Space, 1)),
        ('-', _) => Some((Joint::Hyphen, 1)),
        ('.', _) => Some((Joint::Dot, 1)),
        ('/', _) => Some((Joint::Slash, 1)),
        ('&', _) if view.has(at, "&nbsp;") => Some((Joint::Space, 6)),
        (c, _) if c.is_ascii() => None,
        (c, length) => match fold::classify(c) {
            Class::Space | Class::Invisible => Some((Joint::Space, length)),
            Class::Hyphen => Some((Joint::Hyphen, length)),
            _ => None,
        },
    }
}

/// The joint at `at` and where the next group begins.
fn joint(view: &View, mut at: usize) -> Option<(Joint, usize)> {
    let mut joint = Joint::None;
    for step in 0..3 {
        let (next, length) =
            if matches!(view.at(at), b'(' | b')') { (Joint::Bracket, 1) } else { separator(view, at)? };
        joint = match (joint, next) {
            (Joint::Bracket, _) | (Joint::None | Joint::Space | Joint::Hyphen, Joint::Bracket) | (Joint::None, _) => {
                if joint == Joint::Bracket {
                    joint
                } else {
                    next
                }
            }
            (Joint::Space, Joint::Space) => Joint::Wide,
            // "030 / 123456", "089 - 123456"
            (Joint::Space, Joint::Slash | Joint::Hyphen) if step == 1 => next,
            (Joint::Slash | Joint::Hyphen, Joint::Space) if step == 2 => joint,
            _ => return None,
        };
        at += length;
        if view.at(at).is_ascii_digit() {
            return Some((joint, at));
        }
    }
    None
}

impl Run {
    /// Inlined, since a run is large to move.
    #[inline(always)]
    pub fn parse(view: &View, mut start: usize) -> Self {
        let none = Group { start: 0, end: 0, joint: Joint::None, total: 0 };
        let mut run = Self { groups: [none; MAX_GROUPS], count: 0, digits: [0; MAX_DIGITS] };
        let (mut before, mut total) = (Joint::None, 0);
        while run.count < MAX_GROUPS {
            let end = view.run(start, MAX_DIGITS + 1, |byte| byte.is_ascii_digit());
            let Some(room) = run.digits.get_mut(total..total + end - start) else { break };
            room.copy_from_slice(&view.bytes[start..end]);
            total += end - start;
            run.groups[run.count] = Group { start, end, joint: before, total: total as u8 };
            run.count += 1;
            let Some(next) = joint(view, end) else { break };
            (before, start) = next;
        }
        run
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups[..self.count]
    }

    /// The numbers that the run begins with, longest first. Each ends at a space or at the end of the run.
    pub fn numbers(&self) -> impl Iterator<Item = Number<'_>> {
        let groups = self.groups();
        let numbers = (1..=groups.len()).rev().map(|count| Number {
            groups: &groups[..count],
            digits: &self.digits[..groups[count - 1].total.into()],
            next: groups.get(count).copied(),
        });
        numbers.filter(|number| {
            number.next.is_none_or(|next| {
                next.joint != Joint::Dot && next.joint != Joint::Hyphen
                    || next.start > number.end() + 1 && next.joint == Joint::Hyphen
            })
        })
    }
}

impl Number<'_> {
    pub fn start(&self) -> usize {
        self.groups[0].start
    }

    pub fn end(&self) -> usize {
        self.groups[self.groups.len() - 1].end
    }

    pub fn sizes(&self) -> impl Iterator<Item = usize> + Clone {
        self.groups.iter().map(|group| group.end - group.start)
    }

    pub fn is_shaped(&self, sizes: &[usize]) -> bool {
        self.sizes().eq(sizes.iter().copied())
    }

    pub fn is_solid(&self) -> bool {
        self.groups.len() == 1
    }

    /// Whether every joint is the same one, from among these.
    pub fn is_joined_by(&self, joints: &[Joint]) -> bool {
        self.groups[1..].iter().all(|group| group.joint == self.groups[1].joint && joints.contains(&group.joint))
    }

    /// The value of `length` digits from `start`.
    pub fn value(&self, start: usize, length: usize) -> u64 {
        self.digits.iter().skip(start).take(length).fold(0, |value, digit| value * 10 + u64::from(digit - b'0'))
    }
}
