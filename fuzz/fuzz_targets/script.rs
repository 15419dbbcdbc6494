//! Whatever is read as a script is written as text that reads the same.

#![no_main]

use ejecta_formats::script;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match script::parse(bytes) {
        Ok(statements) => {
            for statement in statements {
                assert_eq!(statement.line.to_string().parse(), Ok(statement.line));
            }
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
});
