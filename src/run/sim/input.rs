//! How the host's input reaches a board's console.
//!
//! A byte comes only when the program shows that it wants one, by polling or by enabling the port's
//! interrupt. So a program that never reads does not wait for the host, and setting a port up loses nothing.

use std::io::ErrorKind;
use std::time::Duration;

use super::Machine;
use super::board::State;
use super::control::{MIE, TIMER};
use super::devices::SifiveUart;

/// Sending polls once a byte. A program that polls more often than this wants input, so we may wait for it.
const IMPATIENT_POLLS: u32 = 16;
/// After so many polls of a line that has ended, the program is taken to be waiting for time to pass.
const IDLE_POLLS: u32 = 1 << 16;
/// The instructions between two bytes, for a program that takes them by interrupt while it is busy.
pub const BYTE_STEPS: u64 = 2000;

#[derive(Default)]
pub struct Line {
    /// The byte that waits, in a console that no model covers.
    pub received: Option<u8>,
    pub has_ended: bool,
    /// How often the program has looked for input since it last sent a byte.
    pub polls: u32,
    /// The step before which no byte comes unasked.
    pub next_arrival: u64,
}

impl<'a> Machine<'a> {
    fn port(&self) -> Option<&State<'a>> {
        self.board.console.map(|index| &self.board.states[index])
    }

    /// Whether the console would interrupt for a byte.
    pub(super) fn listens(&self) -> bool {
        match self.port() {
            Some(State::Ns16550(uart)) => uart.listens(),
            Some(State::SifiveUart(uart)) => uart.listens(),
            _ => false,
        }
    }

    /// How many bytes wait in the console, and whether it has room for more.
    fn backlog(&self) -> (usize, bool) {
        match self.port() {
            Some(State::Ns16550(uart)) => (uart.waiting(), uart.has_room()),
            Some(State::SifiveUart(uart)) => (uart.received.len(), uart.received.len() < SifiveUart::FIFO),
            _ => (self.board.line.received.iter().len(), self.board.line.received.is_none()),
        }
    }

    fn next_byte(&mut self, waits: bool) -> Option<u8> {
        let mut byte = [0];
        while !self.board.line.has_ended {
            let _ = self.console.output.flush();
            match self.console.input.read(&mut byte).map_err(|error| error.kind()) {
                Ok(1) => return Some(byte[0]),
                Err(ErrorKind::Interrupted) => {}
                Err(ErrorKind::WouldBlock) if waits => std::thread::sleep(Duration::from_millis(1)),
                Err(ErrorKind::WouldBlock) => break,
                Ok(_) | Err(_) => self.board.line.has_ended = true,
            }
        }
        None
    }

    /// Lets in one byte if there is room, and says whether one came. Only if it `waits` is the host's input waited for.
    pub(super) fn receive(&mut self, waits: bool) -> bool {
        let byte = if self.backlog().1 { self.next_byte(waits) } else { None };
        let board = &mut self.board;
        match (board.console.map(|index| &mut board.states[index]), byte) {
            (Some(State::Ns16550(uart)), Some(byte)) => uart.receive(byte),
            (Some(State::Ns16550(uart)), None) => uart.time_out(false),
            (Some(State::SifiveUart(uart)), Some(byte)) => {
                uart.received.push_back(byte);
                uart.has_signalled = true;
            }
            (_, Some(byte)) => board.line.received = Some(byte),
            (_, None) => {}
        }
        board.console.into_iter().for_each(|index| board.signal(index));
        byte.is_some()
    }

    /// For a program that sleeps: bytes come until one of them interrupts.
    pub(super) fn receive_until_interrupt(&mut self, may_wait: bool) {
        let is_quiet = |machine: &Self| machine.raised_interrupts() & machine.control.enabled == 0;
        while self.listens() && is_quiet(self) && self.receive(may_wait && self.backlog().0 == 0) {}
        if let Some(index) = self.board.console.filter(|_| is_quiet(self))
            && let State::Ns16550(uart) = &mut self.board.states[index]
        {
            uart.time_out(true);
            self.board.signal(index);
        }
    }

    /// For a program that is busy.
    pub(super) fn receive_if_due(&mut self) {
        if self.steps >= self.board.line.next_arrival && self.listens() {
            self.receive(false);
            let gap = self.chaos.as_mut().map_or(BYTE_STEPS, |chaos| chaos.gap());
            self.board.line.next_arrival = self.steps + gap;
        }
    }

    pub(super) fn steps_until_input(&self) -> u64 {
        let is_over = self.board.line.has_ended && self.backlog().0 == 0;
        if self.listens() && !is_over {
            self.board.line.next_arrival.saturating_sub(self.steps)
        } else {
            u64::MAX
        }
    }

    /// Before the program looks whether input has come.
    pub(super) fn poll(&mut self, also_sends: bool) {
        self.board.line.polls = self.board.line.polls.saturating_add(1);
        let polls = self.board.line.polls;
        // A handler looks only to see whether it has drained the port, so then bytes keep their own pace.
        if self.backlog().0 == 0 && !self.listens() && (!also_sends || polls > IMPATIENT_POLLS) {
            self.receive(true);
        }
        // The run-time waits some seconds for more, in which nothing would happen.
        let is_idle = polls > IDLE_POLLS || self.board.line.has_ended && self.is_within("sysp_get_byte");
        if self.board.line.has_ended
            && is_idle
            && (self.control.status & MIE == 0 || self.control.enabled & TIMER == 0)
        {
            self.pass_time(self.board.file.timer.map_or(0, |timer| timer.frequency / 100));
        }
    }

    /// The bits by which the run-time's own `get-byte` learns at once that no more will come. A real line gives
    /// none, and the run-time ends the input after a silence, so no other code is shown them.
    pub(super) fn end_of_input(&self, address: u64) -> u64 {
        let input = self.board.file.console.as_ref().and_then(|console| console.input);
        let is_over = self.board.line.has_ended && self.backlog().0 == 0;
        let input = input.filter(|input| {
            is_over && input.can_receive.address == address && self.is_within("sysp_get_byte")
        });
        input.map_or(0, |input| input.ended.into())
    }
}
