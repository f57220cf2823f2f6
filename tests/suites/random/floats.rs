//! Random expressions on floats.

use sysi::ir::{Float, Scalar};

use super::generate::{Generator, Type};
use crate::floats::interesting_float;

impl Generator {
    pub fn float_constant(&mut self, format: Float) -> String {
        match self.chance(60) {
            true => format!("(as {format} {}.{})", self.random.i32(-40..40), self.pick(&[0, 0, 5, 25, 1])),
            false => format!("(as {format} {})", format.source(interesting_float(&mut self.random, format))),
        }
    }

    fn floats(&mut self, format: Float, count: u32, depth: u32) -> String {
        (0..count).map(|_| self.expression(&Type::Float(format), depth)).collect::<Vec<_>>().join(" ")
    }

    pub fn on_floats(&mut self, format: Float, depth: u32) -> String {
        let from = match self.random.u32(0..16) {
            0 => {
                return format!(
                    "(from-bits {format} {})",
                    self.expression(&Type::Number(format.word()), depth)
                );
            }
            1 => return format!("(fma (- {}) {})", self.floats(format, 1, 0), self.floats(format, 2, depth)),
            2 => return format!("(fma {})", self.floats(format, 3, depth)),
            3..=5 => {
                return format!("({} {})", self.pick(&["-", "abs", "sqrt"]), self.floats(format, 1, depth));
            }
            6 | 7 => Type::Number(self.number_type()),
            8 => Type::Float(format.other()),
            _ => {
                return format!(
                    "({} {})",
                    self.pick(&["+", "+", "-", "*", "*", "/", "min", "max"]),
                    self.floats(format, 2, depth)
                );
            }
        };
        format!("(as {format} {})", self.expression(&from, depth))
    }

    pub fn float_test(&mut self, depth: u32) -> String {
        let (format, op) = (self.pick(Float::ALL), self.pick(&["<", "<=", ">", ">=", "=", "!=", "is-nan"]));
        format!("({op} {})", self.floats(format, if op == "is-nan" { 1 } else { 2 }, depth))
    }

    pub fn of_float(&mut self, to: Scalar, depth: u32) -> String {
        let format = self.pick(Float::ALL);
        let value = self.floats(format, 1, depth);
        match self.random.u32(0..3) {
            _ if to.is_word() => format!("(wrap {to} (to-bits {value}))"),
            0 => format!("(as {to} {})", self.guarded(format!("(min (max {value} -0.9) 127.9)"), &value)),
            _ => format!("(saturate {to} {value})"),
        }
    }
}
