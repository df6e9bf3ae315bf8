//! `fmt`.

use super::args::Fmt;
use super::output;
use super::status::BAD_INPUT;
use crate::error::{Code, Diagnostic, Error, Result, Severity, printable};
use crate::leadsto::Language;
use crate::spec::files_in;
use crate::syntax::{Sources, SyntaxTree, formatted, is_turtle};
use crate::text::source_bytes;
use crate::write::write_file;
use std::fs::File;
use std::path::{Path, PathBuf};

pub(super) fn run(args: &Fmt) -> Result<u8> {
    let mut status = 0;
    for given in &args.files {
        let files: Vec<PathBuf> =
            if given.is_dir() { files_in(given, usize::MAX).collect() } else { vec![given.clone()] };
        for file in files {
            let formatted = format_file(&file, file != *given, args.check);
            let complain = |error: &Error| output::to_stderr(error.diagnostics(), Severity::Error);
            status = status.max(formatted.inspect_err(complain).unwrap_or(BAD_INPUT));
        }
    }
    Ok(status)
}

fn format_file(path: &Path, is_in_folder: bool, only_check: bool) -> Result<u8> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "<stdin>".into() } else { path.display().to_string() };
    let refusal = |message: &str| Diagnostic::new(Code::Usage, message).in_file(&name);
    let bytes = if is_stdin { source_bytes(std::io::stdin()) } else { File::open(path).and_then(source_bytes) };
    let bytes = bytes.map_err(|cause| Error::io(&name, &cause))?;
    if is_turtle(&String::from_utf8_lossy(&bytes)) {
        return if is_in_folder {
            Ok(0)
        } else {
            Err(refusal("this file is RDF Turtle, and has no properties").into())
        };
    }
    if Language::of_file(&name).is_some() {
        return Err(refusal("only `.ttl` files can be formatted").hint("`tracecheck convert` makes one of it").into());
    }
    // Writing it in another encoding would change more than white space.
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text =
        text.ok_or_else(|| refusal("this file is not in UTF-8").hint("save it as UTF-8 to have it formatted"))?;
    let mut sources = Sources::default();
    let tree = SyntaxTree::parse(sources.add(name.clone(), text.clone()), &text);
    Error::unless_empty(sources.diagnostics(tree.faults().cloned().collect()))?;

    let new = formatted(&text, &tree);
    if only_check && new != text {
        let same =
            text.split_inclusive('\n').zip(new.split_inclusive('\n')).take_while(|(old, new)| old == new).count();
        return output::to_stdout(|out| writeln!(out, "{}:{}: not formatted", printable(&name), same + 1)).map(|()| 1);
    }
    if is_stdin && !only_check {
        output::verbatim_to_stdout(|out, _| out.write_all(new.as_bytes()))?;
    } else if new != text {
        write_file(path, |out| out.write_all(new.as_bytes()))?;
        output::to_stdout(|out| writeln!(out, "formatted {}", printable(&name)))?;
    }
    Ok(0)
}
