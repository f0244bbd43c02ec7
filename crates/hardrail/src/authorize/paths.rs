//! Whether a path lies inside the folders that a policy names, both as written and where its links really lead.

use crate::config::Text;
use crate::host::Host;
use crate::{Error, ErrorCode, Result};

const MAX_PATH: usize = 4096;
const MAX_LINKS: usize = 40;

/// The segments of a path. An absolute one begins with an empty segment, or with a drive.
type Segments = Vec<String>;

fn is_drive(segment: &str) -> bool {
    matches!(segment.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b':'])
}

fn is_root(segment: &str) -> bool {
    segment.is_empty() || is_drive(segment)
}

/// Follows `path` from `resolved`, through the links that `host` reports.
fn walk(mut resolved: Segments, path: &str, separators: &[char], host: Option<&dyn Host>) -> Result<Segments> {
    let split = |path: &str| -> Vec<(String, bool)> {
        path.split(separators)
            .enumerate()
            .map(|(index, segment)| (segment.to_owned(), index == 0 && is_root(segment)))
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .collect()
    };
    let (mut pending, mut links) = (split(path), 0);
    while let Some((segment, restarts)) = pending.pop() {
        match (segment.as_str(), resolved.last()) {
            _ if restarts => resolved = vec![segment],
            ("" | ".", _) => {}
            ("..", Some(last)) if resolved.len() == 1 && is_root(last) => {}
            ("..", Some(last)) if last != ".." => drop(resolved.pop()),
            _ => {
                resolved.push(segment);
                if let Some(target) = host.map(|host| host.read_link(&resolved.join("/"))).transpose()?.flatten() {
                    links += 1;
                    if links > MAX_LINKS {
                        return Err(Error::new(ErrorCode::HostFailed, "a path goes through too many links"));
                    }
                    resolved.pop();
                    pending.extend(split(target.trim_start_matches(r"\\?\")));
                }
            }
        }
    }
    Ok(resolved)
}

fn is_inside(path: &[String], root: &[String]) -> bool {
    // The root "." has no segments, and holds neither what is above it nor what is absolute.
    path.starts_with(root)
        && path
            .get(root.len())
            .is_none_or(|next| next != ".." && !(root.is_empty() && (is_root(next) || next.starts_with('~'))))
}

pub(super) fn validate(roots: &[Text]) -> Result<()> {
    match roots.iter().find(|root| root.trim().is_empty() || root.contains(['*', '?'])) {
        Some(root) => Err(root
            .error("expected a folder or a file, without wildcards")
            .with_help("a folder covers everything inside it")),
        None => Ok(()),
    }
}

pub(super) fn admits(roots: &[Text], path: &str, host: &dyn Host) -> Result<bool> {
    const EITHER: &[char] = &['/', '\\'];
    let lower = path.to_ascii_lowercase();
    if path.is_empty()
        || path.len() > MAX_PATH
        || path.contains(char::is_control)
        || ["%2e", "%2f", "%5c"].iter().any(|escape| lower.contains(escape))
    {
        return Ok(false);
    }
    let inside = |base: &Segments, separators, host: Option<&dyn Host>| -> Result<bool> {
        let path = walk(base.clone(), path, separators, host)?;
        roots
            .iter()
            .try_fold(false, |found, root| Ok(found || is_inside(&path, &walk(base.clone(), root, EITHER, host)?)))
    };
    let as_written = inside(&Vec::new(), EITHER, None)?;
    let is_absolute = path.split(EITHER).next().is_some_and(is_root);
    if !as_written && !is_absolute && roots.iter().all(|root| !root.split(EITHER).next().is_some_and(is_root)) {
        return Ok(false);
    }
    let folders = host.folders()?;
    if folders.is_empty() {
        // Whether a backslash separates depends on a system that is not known here, so both readings must pass.
        return Ok(as_written && inside(&Vec::new(), &['/'], None)?);
    }
    for folder in &folders[..if is_absolute { 1 } else { folders.len() }] {
        let separators = if folder.starts_with('/') { &EITHER[..1] } else { EITHER };
        let base = walk(Vec::new(), folder, separators, None)?;
        if !inside(&base, EITHER, None)? || !inside(&base, separators, Some(host))? {
            return Ok(false);
        }
    }
    Ok(true)
}
