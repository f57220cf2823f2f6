//! Locations as DWARF expressions.

use gimli::write::{Address, Expression};
use rustc_hash::FxHashMap;

use crate::code::{Location, Piece, Term};
use sysi_ir::Name;

/// The index of each symbol that the object defines and its code uses.
pub type Symbols = FxHashMap<Name, usize>;

fn push(to: &mut Expression, term: &Term, symbols: &Symbols) -> Option<()> {
    match term {
        Term::Const(number) => to.op_consts(*number),
        Term::Register(reg) => to.op_breg(gimli::Register(reg.index() as u16), 0),
        Term::Frame(offset) => to.op_fbreg(*offset),
        Term::Symbol(name) => to.op_addr(Address::Symbol { symbol: *symbols.get(name)?, addend: 0 }),
        Term::Load(bytes, address) => {
            push(to, address, symbols)?;
            to.op_deref_size(*bytes as u8);
        }
        Term::Apply(op, both) => {
            both.iter().try_for_each(|it| push(to, it, symbols))?;
            to.op(*op);
        }
    }
    Some(())
}

/// A register or memory where that is all, so that the debugger can write it too.
fn piece(to: &mut Expression, piece: &Piece, symbols: &Symbols) -> Option<()> {
    match &piece.term {
        Term::Register(reg) => to.op_reg(gimli::Register(reg.index() as u16)),
        Term::Load(bytes, address) if *bytes >= piece.bytes => push(to, address, symbols)?,
        term => {
            push(to, term, symbols)?;
            to.op(gimli::DW_OP_stack_value);
        }
    }
    Some(())
}

/// A piece with no location is one that has been optimised out, or padding.
pub fn expression(location: &Location, symbols: &Symbols) -> Option<Expression> {
    let mut whole = Expression::new();
    match location {
        Location::Memory(address) => push(&mut whole, address, symbols)?,
        Location::Pieces(pieces, size) => {
            let mut end = 0;
            for it in pieces {
                (end < it.offset).then(|| whole.op_piece((it.offset - end).into()));
                piece(&mut whole, it, symbols)?;
                // gdb would convert what a wider floating-point register holds, rather than take its low bytes.
                let is_float = matches!(it.term, Term::Register(reg) if reg.is_float());
                (it.bytes < *size || is_float).then(|| whole.op_piece(it.bytes.into()));
                end = it.offset + it.bytes;
            }
            (end < *size).then(|| whole.op_piece((size - end).into()));
        }
    }
    Some(whole)
}
