//! Paths as URI references.

/// A path of Windows is known by its form, since a report may be merged on another system than the one that made it.
pub(crate) fn uri(path: &str) -> String {
    let is_windows = cfg!(windows) || path.starts_with(r"\\") || has_drive(path);
    if !is_windows {
        return if path.starts_with('/') { format!("file:///{}", segments(path)) } else { relative(path) };
    }
    let slashed = path.replace('\\', "/");
    let verbatim = slashed.strip_prefix("//?/").or(slashed.strip_prefix("//./"));
    let share = verbatim.map_or(slashed.strip_prefix("//"), |rest| rest.strip_prefix("UNC/"));
    match (share, verbatim.unwrap_or(&slashed)) {
        (Some(share), _) => format!("file://{}", segments(share)),
        (None, local) if has_drive(local) => format!("file:///{}/{}", &local[..2], segments(&local[3..])),
        (None, local) if local.starts_with('/') => format!("file:///{}", segments(local)),
        (None, local) => relative(local),
    }
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// GitHub refuses an empty reference.
fn relative(path: &str) -> String {
    Some(segments(path)).filter(|reference| !reference.is_empty()).unwrap_or(".".into())
}

/// Without `.` and inner `..`, which a repository's own paths never have.
fn segments(path: &str) -> String {
    let mut kept = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if kept.last().is_some_and(|last| last != "..") => drop(kept.pop()),
            _ => kept.push(segment.bytes().map(encoded).collect::<String>()),
        }
    }
    kept.join("/")
}

fn encoded(byte: u8) -> String {
    if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
        char::from(byte).into()
    } else {
        format!("%{byte:02X}")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn paths_of_any_system() {
        for (path, expected) in [
            (r"C:\my story\props.ttl", "file:///C:/my%20story/props.ttl"),
            ("d:/a/props.ttl", "file:///d:/a/props.ttl"),
            (r"\\?\C:\a\é.ttl", "file:///C:/a/%C3%A9.ttl"),
            (r"\\server\share\a.ttl", "file://server/share/a.ttl"),
            (r"\\?\UNC\server\share\a.ttl", "file://server/share/a.ttl"),
            ("/home/a#b/c?.ttl", "file:///home/a%23b/c%3F.ttl"),
            ("./story/../shared//a.ttl", "shared/a.ttl"),
            ("../../a.ttl", "../../a.ttl"),
            ("c:a.ttl", "c%3Aa.ttl"),
            ("./", "."),
        ] {
            assert_eq!(super::uri(path), expected);
        }
    }
}
