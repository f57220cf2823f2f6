//! Reads a board's TOML file. An error names its line.
//!
//! Claim: nothing in the file is ignored, since a key that was never asked for is an error.

use std::cell::RefCell;
use std::ops::Range;

use sysi_base::{Attributes, Bytes, Target};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Board, Console, Device, Flag, Halt, Input, Memory, Model, Timer, number};

type Read<T> = Result<T, (Range<usize>, String)>;
type Value<'t> = Spanned<DeValue<'t>>;

/// The most interrupt sources that the simulator's controller has.
const SOURCES: u64 = 96;

struct Table<'t> {
    entries: &'t DeTable<'t>,
    span: Range<usize>,
    /// The keys that have been asked for. Any other is a mistake.
    known: RefCell<Vec<&'static str>>,
}

pub fn parse(path: &str, text: &str) -> Result<Board, String> {
    let root = super::syntax::parse_toml(text);
    let read = root.and_then(|root| Table::read(root.get_ref(), 0..0, |table| board(table, text)));
    read.map_err(|(span, message)| {
        let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let has_hidden_space = text.lines().nth(line - 1).is_some_and(|it| it.contains('\u{a0}'));
        let hint =
            if has_hidden_space { "; this line has a no-break space, which TOML does not allow" } else { "" };
        format!("{path}:{line}: {message}{hint}")
    })
}

fn table<'t, T>(value: &'t Value<'t>, read: impl FnOnce(&Table<'t>) -> Read<T>) -> Read<T> {
    Table::read(
        value.get_ref().as_table().ok_or((value.span(), "expected a table".into()))?,
        value.span(),
        read,
    )
}

fn integer(value: &Value, most: u64) -> Read<u64> {
    let read = match (value.get_ref().as_integer(), value.get_ref().as_str()) {
        (Some(integer), _) => u64::from_str_radix(integer.as_str(), integer.radix()).ok(),
        (_, text) => text.and_then(|text| number(text).ok()),
    };
    read.filter(|&read| read <= most).ok_or((value.span(), format!("expected a number from 0 to {most:#x}")))
}

fn address(value: &Value) -> Read<u64> {
    integer(value, 1 << 62)
}

fn word(value: &Value) -> Read<u32> {
    integer(value, u32::MAX.into()).map(|word| word as u32)
}

fn text<'t>(value: &'t Value<'t>) -> Read<&'t str> {
    value.get_ref().as_str().ok_or((value.span(), "expected a string".into()))
}

impl<'t> Table<'t> {
    fn read<T>(
        entries: &'t DeTable<'t>,
        span: Range<usize>,
        read: impl FnOnce(&Table<'t>) -> Read<T>,
    ) -> Read<T> {
        let table = Table { entries, span, known: RefCell::default() };
        let result = read(&table)?;
        let known = table.known.into_inner();
        match entries.keys().find(|key| !known.contains(&key.get_ref().as_ref())) {
            Some(key) => Err((
                key.span(),
                format!("`{}` is none of the keys here: {}", key.get_ref(), known.join(", ")),
            )),
            None => Ok(result),
        }
    }

    fn error<T>(&self, message: impl Into<String>) -> Read<T> {
        Err((self.span.clone(), message.into()))
    }

    fn optional<T>(&self, key: &'static str, read: impl FnOnce(&'t Value<'t>) -> Read<T>) -> Read<Option<T>> {
        self.known.borrow_mut().push(key);
        self.entries.get(key).map(read).transpose()
    }

    fn required<T>(&self, key: &'static str, read: impl FnOnce(&'t Value<'t>) -> Read<T>) -> Read<T> {
        self.optional(key, read)?.map_or_else(|| self.error(format!("`{key}` is missing")), Ok)
    }

    fn tables<T>(&self, key: &'static str, read: impl Fn(&Table<'t>) -> Read<T>) -> Read<Vec<T>> {
        let each = |value: &'t Value<'t>| {
            let items = value.get_ref().as_array().ok_or((value.span(), "expected an array".into()))?;
            items.iter().map(|item| table(item, &read)).collect()
        };
        Ok(self.optional(key, each)?.unwrap_or_default())
    }

    fn memory(&self, usual_size: Option<u64>) -> Read<Memory> {
        let (start, size) = (self.required("address", address)?, self.optional("size", address)?);
        let size = size.or(usual_size).map_or_else(|| self.error("`size` is missing"), Ok)?;
        Memory::new(start, size).or_else(|why| self.error(why))
    }
}

fn board(root: &Table, file: &str) -> Read<Board> {
    let ram = |ram: &Table| {
        let grows = ram.optional("grows", |it| {
            it.get_ref().as_bool().ok_or((it.span(), "expected `true` or `false`".into()))
        })?;
        Ok((ram.memory(None)?, grows == Some(true)))
    };
    let (ram, ram_grows) = root.required("ram", |value| table(value, ram))?;
    let timer = |timer: &Table| {
        Ok(Timer {
            address: timer.required("address", address)?,
            frequency: timer.required("frequency", word)?.into(),
        })
    };
    let halt = |halt: &Table| {
        Ok(Halt {
            address: halt.required("address", address)?,
            success: halt.required("success", word)?,
            failure: halt.required("failure", word)?,
            status_shift: halt.required("status-shift", |it| integer(it, 24))? as u32,
        })
    };
    let flash = root.optional("flash", |value| table(value, |flash| flash.memory(None)))?;
    Ok(Board {
        target: root.required("target", |it| Target::parse(text(it)?).map_err(|why| (it.span(), why)))?,
        flash,
        ram,
        ram_grows: ram_grows && flash.is_none(),
        stack: root.optional("stack", |it| integer(it, 1 << 30))?,
        heap: root.optional("heap", |it| integer(it, 1 << 30))?,
        harts: root.optional("harts", address)?.unwrap_or(1),
        console: root.optional("console", |value| table(value, console))?,
        timer: root.optional("timer", |value| table(value, timer))?,
        halt: root.optional("halt", |value| table(value, halt))?,
        interrupts: root.optional("interrupts", |it| integer(it, 1024))?.unwrap_or(16).max(16) as u32,
        vector_alignment: root.optional("vector-alignment", alignment)?.unwrap_or(64).max(4),
        sections: root.tables("section", section)?,
        fitted: (flash, ram),
        devices: root.tables("device", device)?,
        path: None,
        text: file.into(),
    })
}

fn alignment(value: &Value) -> Read<u64> {
    Attributes::alignment(address(value)?.into()).map(u64::from).map_err(|why| (value.span(), why))
}

fn section(section: &Table) -> Read<(String, Memory)> {
    let name = |it| Attributes::section_name(Bytes::new(text(it)?)).map_err(|why| (it.span(), why));
    Ok((section.required("name", name)?.to_string(), section.memory(None)?))
}

fn flag(flag: &Table) -> Read<Flag> {
    let address = flag.required("address", address)?;
    match (flag.optional("set", word)?, flag.optional("clear", word)?) {
        (Some(mask @ 1..), None) => Ok(Flag { address, mask, is_set: true }),
        (None, Some(mask @ 1..)) => Ok(Flag { address, mask, is_set: false }),
        _ => flag.error("expected some bits, as either `set` or `clear`"),
    }
}

fn console(port: &Table) -> Read<Console> {
    let flag = |key| port.optional(key, |value| table(value, flag));
    let ended = port.optional("input-ended", word)?.unwrap_or(0);
    let input = match (port.optional("receive", address)?, flag("can-receive")?) {
        (Some(receive), Some(can_receive)) => Some(Input { receive, can_receive, ended }),
        (None, None) => None,
        _ => return port.error("`receive` and `can-receive` go together"),
    };
    let console = Console {
        width: port.required("width", |it| integer(it, 4))? as u8,
        transmit: port.required("transmit", address)?,
        can_transmit: flag("can-transmit")?,
        input,
        setup: port
            .tables("setup", |it| Ok((it.required("address", address)?, it.required("value", word)?)))?,
    };
    let inputs = input.iter().flat_map(|input| [input.receive, input.can_receive.address]);
    let mut registers = inputs.chain(console.can_transmit.map(|flag| flag.address));
    if !console.width.is_power_of_two() {
        return port.error("`width` is 1, 2 or 4 bytes");
    }
    match registers.all(|register| register.abs_diff(console.base()) < 2048) {
        true => Ok(console),
        false => port.error("the console's registers must lie together"),
    }
}

fn device(device: &Table) -> Read<Device> {
    let models = || Model::ALL.iter().map(|model| model.as_str()).collect::<Vec<_>>().join(", ");
    let model = device.required("model", |it| {
        Model::parse(text(it)?).ok_or((it.span(), format!("the models are: {}", models())))
    })?;
    let usual_size = match model {
        Model::Clint => Some(0xC000),
        Model::Plic => Some(0x60_0000),
        Model::Ns16550 => Some(8),
        Model::SifiveUart => Some(0x20),
        Model::SifiveGpio => Some(0x100),
        Model::VirtioBlock => Some(0x200),
        Model::Registers | Model::Ignored => None,
    };
    Ok(Device {
        model,
        memory: device.memory(usual_size)?,
        interrupt: device.optional("interrupt", |it| integer(it, SOURCES - 1))?.unwrap_or(0) as u32,
        always_set: device.optional("always-set", word)?.unwrap_or(0),
    })
}
