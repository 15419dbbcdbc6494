//! Prints what `hashes.txt` should hold.

fn main() {
    print!("{}", ejecta_lockstep::table());
}
