//! Stopping work from another thread.

use crate::error::{Code, Diagnostic, Result};
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A flag that ends a check or a simulation early, with an error. Its clones are the same flag.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Asks all the work that has this flag to stop.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been raised, which tells an interruption from bad input.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Whatever was found since the flag was raised is incomplete, so this comes before every result.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_raised() { Err(Diagnostic::new(Code::Interrupted, "interrupted").into()) } else { Ok(()) }
    }

    /// The first SIGINT or SIGTERM raises the flag, and a second ends the process. That holds too where SIGINT was
    /// ignored, as it is for a job that a script puts in the background.
    #[cfg(feature = "cli")]
    pub(crate) fn on_signals() -> io::Result<Interrupt> {
        use signal_hook::consts::{SIGINT, SIGTERM};
        let interrupt = Interrupt::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_shutdown(signal, 128 + signal, interrupt.0.clone())?;
            signal_hook::flag::register(signal, interrupt.0.clone())?;
        }
        Ok(interrupt)
    }

    /// The stream, which fails once the flag is raised.
    pub(crate) fn guard<R: Read>(&self, stream: R) -> impl Read + use<R> {
        Guarded(stream, self.clone())
    }
}

struct Guarded<R>(R, Interrupt);

impl<R: Read> Read for Guarded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_raised() { Err(io::Error::other("interrupted")) } else { self.0.read(buffer) }
    }
}
