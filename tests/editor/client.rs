//! A small client of the language server. In the texts that it is given, `§` marks the cursor.

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::BufReader;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use tempfile::TempDir;

pub const INN: &str = r#"{"time": 1, "type": "orders", "guest": "ann", "dish": {"name": "apple pie"}, "tags": ["hot", "next"]}
{"time": 2, "type": "orders", "guest": "B2", "head count": 3}
{"time": 3, "type": "serves", "guest": "ann", "note": "with the compliments"}
{"time": 9, "type": "bar fight"}
"#;

pub struct Client {
    folder: TempDir,
    pub server: Child,
    messages: Receiver<Message>,
    texts: HashMap<String, String>,
    /// The last that were published for each URI.
    published: HashMap<String, Value>,
    count: i32,
}

impl Client {
    pub fn with(files: &[(&str, &str)]) -> Client {
        Client::with_options(files, Value::Null)
    }

    pub fn at_the_inn() -> Client {
        Client::with(&[("inn.jsonl", INN), ("tracecheck.json", r#"{"trace": "inn.jsonl"}"#)])
    }

    pub fn with_options(files: &[(&str, &str)], options: Value) -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tracecheck"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).unwrap()).try_for_each(|one| sender.send(one))
        });
        let folder = tempfile::Builder::new().prefix("an inn é").tempdir().unwrap();
        let mut client =
            Client { folder, server, messages, texts: HashMap::new(), published: HashMap::new(), count: 0 };
        files.iter().for_each(|(name, text)| client.write(name, text));
        let params = json!({"rootUri": client.uri(""), "capabilities": {}, "initializationOptions": options});
        client.request("initialize", params).unwrap();
        client.notify("initialized", json!({}));
        client
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.path(name).display().to_string().replace('\\', "/").replace(' ', "%20").replace('é', "%C3%A9");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    pub fn name(&self, uri: &str) -> String {
        uri.strip_prefix(&self.uri("")).unwrap().into()
    }

    pub fn text(&self, name: &str) -> String {
        self.texts.get(name).cloned().unwrap_or_else(|| std::fs::read_to_string(self.path(name)).unwrap())
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn send(&mut self, method: &str, params: Value) -> i32 {
        self.count += 1;
        let request = Message::from(Request::new(self.count.into(), method.into(), params));
        request.write(self.server.stdin.as_mut().unwrap()).unwrap();
        self.count
    }

    fn receive(&mut self) -> Option<Response> {
        match self.messages.recv_timeout(Duration::from_secs(120)).unwrap_or_else(|_| panic!("{:#?}", self.published)) {
            Message::Response(response) => return Some(response),
            Message::Notification(Notification { params, .. }) => {
                self.published.extend(params["uri"].as_str().map(|uri| (uri.into(), params.clone())));
            }
            Message::Request(_) => {}
        }
        None
    }

    /// The error is its code and its message.
    pub fn response(&mut self, id: i32) -> Result<Value, (i32, String)> {
        let response = std::iter::repeat_with(|| self.receive()).flatten().next().unwrap();
        assert_eq!(response.id, id.into());
        response.response_result.map_err(|error| (error.code, error.message))
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, (i32, String)> {
        let id = self.send(method, params);
        self.response(id)
    }

    /// Gives the file this text without saving it, and gives the parameters of a request at its cursor.
    pub fn open(&mut self, name: &str, marked: &str) -> Value {
        let (text, before) = (marked.replace('§', ""), marked.split('§').next().unwrap());
        self.count += 1;
        let document = json!({"uri": self.uri(name), "version": self.count, "languageId": "tracecheck", "text": text});
        match self.texts.insert(name.into(), text.clone()) {
            None => self.notify("textDocument/didOpen", json!({"textDocument": document})),
            Some(_) => self.notify(
                "textDocument/didChange",
                json!({"textDocument": document, "contentChanges": [{"text": text}]}),
            ),
        }
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": before.matches('\n').count(), "character": character});
        json!({"textDocument": document, "position": position, "context": {"includeDeclaration": true}})
    }

    pub fn ask(&mut self, method: &str, marked: &str) -> Value {
        let params = self.open("props.ttl", marked);
        self.request(&format!("textDocument/{method}"), params).unwrap()
    }

    /// Waits until the diagnostics of the file that `params` names have these codes, in its version or a later one.
    pub fn diagnostics(&mut self, params: &Value, codes: &[&str]) -> Vec<Value> {
        let document = &params["textDocument"];
        loop {
            let last = self.published.get(document["uri"].as_str().unwrap());
            let last = last
                .filter(|last| last["version"].is_null() || last["version"].as_i64() >= document["version"].as_i64());
            match last.and_then(|last| last["diagnostics"].as_array()) {
                Some(all) if all.iter().map(|one| &one["code"]).eq(codes) => return all.clone(),
                _ => assert!(self.receive().is_none()),
            }
        }
    }

    /// Each verdict that the file shows, after the name of its property.
    pub fn verdicts(&mut self, params: &Value) -> Vec<String> {
        let text = params["textDocument"]["text"].as_str().unwrap();
        let lenses = self.request("textDocument/codeLens", params.clone()).unwrap();
        let line =
            |lens: &Value| format!("{} {}", marked(text, &lens["range"]), lens["command"]["title"].as_str().unwrap());
        lenses.as_array().unwrap().iter().map(line).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    start + String::from_utf16(&text[start..].encode_utf16().take(character).collect::<Vec<_>>()).unwrap().len()
}

pub fn marked<'t>(text: &'t str, range: &Value) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

pub fn edited(text: &str, edits: &Value) -> String {
    let mut result = text.to_owned();
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
        result.replace_range(range, edit["newText"].as_str().unwrap());
    }
    result
}
