#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tracecheck_fuzz::read("a.log", bytes));
