//! Numbers and tables, laid out for people.

use std::fmt;

/// A whole number with its thousands grouped: `8,782,779`.
pub fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// A size in decimal units: `3.70 MB`.
pub fn bytes(number: u64) -> String {
    indicatif::DecimalBytes(number).to_string()
}

/// Rows of text in aligned columns.
#[derive(Default)]
pub struct Table {
    rows: Vec<Vec<String>>,
    numeric: bool,
}

impl Table {
    /// A table whose columns, but for the first, are aligned to the right.
    pub fn numeric() -> Self {
        Self { rows: Vec::new(), numeric: true }
    }

    pub fn row(&mut self, label: &str, cells: impl IntoIterator<Item = String>) {
        self.rows.push(std::iter::once(label.to_owned()).chain(cells).collect());
    }

    pub fn pair(&mut self, label: &str, value: impl ToString) {
        self.row(label, [value.to_string()]);
    }

    pub fn rows(&self) -> &[Vec<String>] {
        &self.rows
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = |column: usize| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.chars().count())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<_> = (0..self.rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
                if self.numeric && column > 0 { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
            });
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        f.write_str(&self.rows.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_line_up_on_the_right() {
        let mut table = Table::numeric();
        table.pair("voxels", count(8_782_779));
        table.pair("größe", count(12));
        assert_eq!(table.to_string(), "voxels  8,782,779\ngröße          12");
    }
}
