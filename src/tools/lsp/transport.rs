//! Messages on standard input and output. A bad one is answered with an error, and reading goes on.

use std::io::{BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Response};
use serde_json::{Value, json};

/// The next message, or the answer to a bad one. `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, Value>> {
    let (mut length, mut charset) = (None, None);
    let length = loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a message of a wrong length, the next header follows what is left of its body.
        match (line.rsplit_once("content-length:"), line.trim().is_empty(), length) {
            (Some((_, number)), ..) => length = number.trim().parse::<u64>().ok(),
            (None, true, Some(length)) => break length,
            (None, true, None) => {
                return Some(Err(refusal(
                    &Value::Null,
                    ErrorCode::ParseError,
                    "there is no `Content-Length`",
                )));
            }
            (None, false, _) => {
                let named = line.strip_prefix("content-type:").and_then(|it| it.split_once("charset="));
                charset =
                    named.and_then(|it| Some(it.1.split(';').next()?.trim().replace('"', ""))).or(charset);
            }
        }
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&count| count as u64 == length)?;
    Some(decode(&body, charset.as_deref().unwrap_or("utf-8")))
}

fn decode(body: &[u8], charset: &str) -> Result<Message, Value> {
    let value: Value = serde_json::from_slice(body)
        .map_err(|error| refusal(&Value::Null, ErrorCode::ParseError, &error.to_string()))?;
    let id = value.get("id").filter(|id| id.is_string() || id.is_number()).cloned().unwrap_or_default();
    if !["utf-8", "utf8"].contains(&charset) {
        return Err(refusal(
            &id,
            ErrorCode::InvalidRequest,
            &format!("the charset must be utf-8, not {charset}"),
        ));
    }
    // No response is answered, not even one whose id is null, or two parties could refuse each other for ever.
    if value.get("method").is_none() && value.get("error").or(value.get("result")).is_some() {
        return Ok(Response::new_ok(0.into(), ()).into());
    }
    let (is_object, has_id) = (value.is_object(), value.get("id").is_some());
    match serde_json::from_value(value) {
        // A request whose id cannot be used would pass for a notification, and get no answer.
        Ok(message @ Message::Notification(_)) if is_object && !has_id => Ok(message),
        Ok(message @ Message::Request(_)) if is_object => Ok(message),
        _ => Err(refusal(&id, ErrorCode::InvalidRequest, "this is no request, response or notification")),
    }
}

fn refusal(id: &Value, code: ErrorCode, message: &str) -> Value {
    json!({ "id": id, "error": { "code": code as i32, "message": message } })
}

/// If the client has gone, the end of the input will show that.
pub fn write(mut message: Value) {
    message["jsonrpc"] = "2.0".into();
    let (text, mut output) = (message.to_string(), std::io::stdout().lock());
    _ = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| output.flush());
}
