//! The answer to `why`.

use crate::error::printable;
use crate::explain::Why;
use std::io::Write;

pub(crate) fn write_why(answer: &Why, atom: &str, out: &mut dyn Write) -> std::io::Result<()> {
    let mut line = |text: String| writeln!(out, "{}", printable(&text));
    match answer {
        Why::True { links, cut } => {
            let (time, cut) =
                (links.last().map_or("", |link| &link.time), if *cut { "; the earliest are left out" } else { "" });
            line(format!("{atom} is first true at {time}, through these firings{cut}:"))?;
            let width = links.iter().map(|link| link.time.len()).max().unwrap_or(0);
            for link in links {
                line(format!(
                    "  {:>width$}  {}{}",
                    link.time,
                    link.atom,
                    link.story.as_ref().map(|story| format!("  “{story}”")).unwrap_or_default()
                ))?;
                line(format!("  {:width$}    by {}", "", link.origin))?;
                link.premises.iter().try_for_each(|premise| line(format!("  {:width$}    from {premise}", "")))?;
            }
            Ok(())
        }
        Why::Never(obstacles) => {
            line(format!("{atom} is never true. The rules that could have made it so:"))?;
            obstacles.iter().try_for_each(|obstacle| {
                line(format!("{:indent$}- {}", "", obstacle.text, indent = 2 + obstacle.depth.min(30) * 2))
            })
        }
    }
}
