//! `compare`.

use super::args::Compare;
use super::guard::Inputs;
use super::merge::{load_all, reports_in};
use crate::check::merge;
use crate::{Comparison, Report, Result, Spec};
use std::path::Path;

pub(super) fn run(args: &Compare) -> Result<u8> {
    args.formats.allow::<Comparison>()?;
    let files = [reports_in(&args.old)?, reports_in(&args.new)?].concat();
    Inputs { specs: &[&Spec::parse("")?], traces: &files }.guard(args.formats.paths())?;
    let comparison = Comparison::new(&load(&args.old)?, &load(&args.new)?)?;
    let comparison = if args.beyond_noise { comparison.beyond_noise() } else { comparison };
    args.formats.deliver(&comparison).map(|()| u8::from(!comparison.passed()))
}

fn load(path: &Path) -> Result<Report> {
    if path.is_dir() {
        merge(load_all(&reports_in(path)?, |file| Report::load(file))?, &|_| {})
    } else {
        Report::load(path)
    }
}
