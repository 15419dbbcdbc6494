//! `ejecta-bindgen MODULE.wasm FOLDER` does what `wasm-bindgen --target web` does. Within the workspace it always has the
//! version that the module was built with.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        bail!("give a module and a folder")
    };
    Bindgen::new().input_path(module).web(true)?.typescript(true).remove_name_section(true).generate(folder)
}
