//! Whether a path lies inside the folders that a policy names, both as written and where its links really lead.

use super::decision::{Decision, Outcome};
use super::evaluate::Call;
use super::found::paths::Paths;
use crate::config::Text;
use crate::host::{Entry, Host};
use crate::{Error, ErrorCode, Result};

const MAX_PATH: usize = 4096;
const MAX_LINKS: usize = 40;
const EITHER: &[char] = &['/', '\\'];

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
        && path.get(root.len()).is_none_or(|next| next != ".." && !(root.is_empty() && is_root(next)))
}

/// Whether a shell or a library would make something else of its beginning, as of `~`, `$HOME` and `file:`.
pub(super) fn is_unresolved(path: &str) -> bool {
    let first = path.split(EITHER).next().unwrap_or(path);
    let has_variable = |segment: &str| segment.contains('$') || segment.matches('%').count() > 1;
    first.starts_with(['~', '"', '\''])
        || first.starts_with(char::is_whitespace)
        || first.contains(':') && !is_drive(first)
        || first.starts_with(['$', '%']) && has_variable(first)
        || path.contains('{')
            && path.contains(',')
            && (path.contains("..") || path.contains("{/") || path.contains(",/"))
        || ["${", "$(", "`"].iter().any(|opening| path.contains(opening))
        || path.contains("..") && path.split(EITHER).any(has_variable)
}

pub(super) fn validate(roots: &[Text]) -> Result<()> {
    let fault = |root: &Text| match () {
        () if root.starts_with(['!', '-']) => {
            Some(("nothing can be excepted from a folder", "name only the folders and files that may be used"))
        }
        () if root.contains(", ") => Some(("this is several paths in one", "put [brackets] around a list")),
        () if root.trim().is_empty() || root.contains(['*', '?']) => {
            Some(("expected a folder or a file, without wildcards", "a folder covers everything inside it"))
        }
        () => None,
    };
    roots.iter().try_for_each(|root| fault(root).map_or(Ok(()), |(fault, help)| Err(root.error(fault).with_help(help))))
}

pub(super) fn objection(call: &Call, paths: &Paths) -> Option<Decision> {
    let group = &call.tool.group;
    let roots = if call.effects.changes() { &group.allow_write } else { &group.allow_read };
    let roots = roots.as_deref().unwrap_or_default();
    let are_inside = |paths: &[String]| {
        paths.iter().try_fold(true, |all, path| Ok::<_, Error>(all && admits(roots, path, call.host)?))
    };
    let instead =
        || format!("Use a path inside {}.", roots.iter().map(|root| root.as_str()).collect::<Vec<_>>().join(" or "));
    let reason = match are_inside(&paths.sure) {
        _ if paths.is_incomplete => {
            let instead = "Give every path. If this tool has them under other names, the policy must list those under \
                describe, as its paths.";
            return Some(Decision::deny("path", "The call lacks a path that the policy must check.", instead));
        }
        Ok(true) if are_inside(&paths.possible) == Ok(true) => return None,
        Ok(true) => {
            let reason =
                "An argument may be a path outside the places that the policy allows, so it waits for a person.";
            return Some(Decision { outcome: Outcome::Ask, ..Decision::deny("path", reason, instead()) });
        }
        Ok(false) => "A path leads outside the places that the policy allows.",
        Err(_) => "It could not be established where a path really leads.",
    };
    Some(Decision::deny("path", reason, instead()))
}

/// Whether a write would meet a file that is already there. If the call or the host fails to tell, it would.
pub(super) fn would_replace(call: &Call, paths: &Paths) -> bool {
    let search = || {
        let folders = if paths.sure.is_empty() { Vec::new() } else { call.host.folders()? };
        for folder in &folders {
            let (separators, mut found) = (if folder.starts_with('/') { &EITHER[..1] } else { EITHER }, Vec::new());
            for path in paths.sure.iter().chain(&paths.possible).filter(|path| path.len() <= MAX_PATH) {
                let base = walk(Vec::new(), folder, separators, None)?;
                found.push(call.host.entry(&walk(base, path, separators, Some(call.host))?.join("/"))?);
            }
            let is_destination_there =
                paths.sure.iter().zip(&found).any(|(path, entry)| entry.is_some() && paths.destinations.contains(path));
            // A copy's source is always there, and a folder that it goes into may hold a file of that name.
            let replaces = match call.tool.handling.takes_two_paths {
                true => found.iter().flatten().count() >= found.len().min(2) || is_destination_there,
                false => found.contains(&Some(Entry::File)),
            };
            if replaces {
                return Ok(true);
            }
        }
        Ok::<_, Error>(false)
    };
    let is_unclear = |path: &String| {
        // A link that a new file mentions is no file, but one among the policy's folders may be.
        (is_unresolved(path) || path.contains(['*', '?'])) && (call.tool.group.has_paths() || !path.contains("://"))
    };
    paths.sure.is_empty() && call.tool.handling.saves_files
        || paths.sure.iter().any(is_unclear)
        || search().unwrap_or(true)
}

fn admits(roots: &[Text], path: &str, host: &dyn Host) -> Result<bool> {
    let lower = path.to_ascii_lowercase();
    if path.is_empty()
        || path.len() > MAX_PATH
        || path.contains(char::is_control)
        || ["%2e", "%2f", "%5c"].iter().any(|escape| lower.contains(escape))
    {
        return Ok(false);
    }
    if is_unresolved(path) {
        // Only a root that is written the same way, as `~/notes` or `s3://reports`, can hold it.
        let is_below = |root: &Text| {
            let rest = path.strip_prefix(root.trim_end_matches(EITHER)).filter(|_| is_unresolved(root));
            rest.is_some_and(|rest| {
                (rest.is_empty() || rest.starts_with(EITHER)) && !rest.contains("..") && !is_unresolved(rest)
            })
        };
        return Ok(roots.iter().any(is_below));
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
