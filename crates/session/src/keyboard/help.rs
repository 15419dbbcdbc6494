//! The list of all keys.

/// The help's groups of (keys, what they do). `Ctrl` stands for Cmd on macOS.
pub const HELP: [(&str, &[(&str, &str)]); 4] = [
    (
        "Move",
        &[
            ("Mouse or keypad", "look"),
            ("W A S D", "move"),
            ("Space", "up, or jump"),
            ("Shift", "down, or run"),
            ("F", "walk or fly"),
            ("Tab", "view from above"),
            ("Home", "back to the start"),
        ],
    ),
    (
        "Break and build",
        &[
            ("Click", "use the tool; hold for more"),
            ("1 to 9, 0", "tool"),
            ("Wheel, [ ]", "its size, or a charge's delay"),
            ("Right button", "hold to carry; click throws"),
            ("E or Enter", "set off the charges"),
            ("B", "blueprints and materials"),
            ("O", "your model's size and materials"),
            ("T, X", "turn, mirror the blueprint"),
        ],
    ),
    (
        "Time",
        &[
            ("P", "pause"),
            ("G", "slow motion"),
            ("R", "hold to rewind"),
            (", and .", "scrub back and forth"),
            ("Ctrl+Z or U", "undo"),
            ("Ctrl+Y or Y", "redo"),
            ("Ctrl+R or N", "reset the scene"),
            ("Ctrl+S or J", "save"),
            ("Ctrl+Q", "quit"),
        ],
    ),
    (
        "Screen",
        &[
            ("Esc or Q", "menu"),
            ("V, M", "next view, meshing mode"),
            ("H", "hide all this"),
            ("F1 or K", "keys"),
            ("F3 or I", "statistics"),
            ("F11 or L", "full screen"),
            ("F12 or C", "screenshot"),
        ],
    ),
];
