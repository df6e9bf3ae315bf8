//! The answer to each request, in the protocol's JSON.

use super::client::{Snapshot, path_of};
use super::lines::{Lines, Position, Stretch};
use super::publisher::diagnostic;
use crate::editor::{self, Completion, Heading, Kind, Places, View};
use crate::error::Error;
use crate::spec::resolved;
use crate::syntax::{formatted, is_turtle};
use lsp_server::{ErrorCode, ResponseError};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::ops::Range;

/// For each kind: its type of semantic token, its `CompletionItemKind` and its `SymbolKind`.
const KINDS: [(Kind, &str, u8, u8); 12] = [
    (Kind::Keyword, "keyword", 14, 0),
    (Kind::Comment, "comment", 1, 0),
    (Kind::Text, "string", 1, 0),
    (Kind::Number, "number", 12, 0),
    (Kind::Variable, "parameter", 6, 13),
    (Kind::Constant, "enumMember", 21, 14),
    (Kind::Definition, "function", 3, 12),
    (Kind::Property, "class", 7, 5),
    (Kind::Sort, "type", 13, 10),
    (Kind::Field, "property", 5, 8),
    (Kind::Atom, "event", 23, 24),
    (Kind::Value, "variable", 12, 0),
];

type Answer = Result<Value, ResponseError>;

/// Verdicts are inlay hints. A client that has none gets lenses, so that none shows them twice.
pub(super) fn capabilities(has_inlay_hints: bool) -> Value {
    let mut all = json!({
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "completionProvider": {"triggerCharacters": ["(", ",", ":", ".", "\"", "'"]},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": {"prepareProvider": true},
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "inlayHintProvider": true,
        "semanticTokensProvider": {
            "legend": {"tokenTypes": KINDS.map(|(_, name, ..)| name), "tokenModifiers": []},
            "full": true,
        },
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
    });
    if !has_inlay_hints {
        all["codeLensProvider"] = json!({});
    }
    all
}

/// All that any request has.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Params {
    text_document: Value,
    position: Position,
    range: Option<Stretch>,
    new_name: String,
    context: Value,
}

struct Question<'a> {
    snapshot: &'a Snapshot,
    uri: &'a str,
    view: &'a View,
    lines: Lines<'a>,
    offset: usize,
    params: &'a Params,
}

pub(super) fn failure(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

fn refusal(error: Error) -> ResponseError {
    failure(ErrorCode::RequestFailed, error.diagnostics().first().map_or("", |first| &first.message))
}

pub(super) fn answer(snapshot: &Snapshot, method: &str, params: Value) -> Answer {
    let handler: fn(&Question<'_>) -> Answer = match method.strip_prefix("textDocument/").unwrap_or_default() {
        "completion" => completion,
        "hover" => hover,
        "definition" => |asked| Ok(locations(asked, editor::definition(asked.view, asked.offset))),
        "references" => references,
        "prepareRename" => {
            |asked| Ok(json!(editor::name_at(asked.view, asked.offset).map(|name| asked.lines.stretch(name))))
        }
        "rename" => rename,
        "documentSymbol" => |asked| Ok(symbols(asked, &editor::outline(asked.view))),
        "formatting" => formatting,
        "codeAction" => code_actions,
        "inlayHint" => inlay_hints,
        "codeLens" => code_lenses,
        "semanticTokens/full" => semantic_tokens,
        _ => return Err(failure(ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
    };
    let params: Params = serde_json::from_value(params).map_err(|cause| failure(ErrorCode::InvalidParams, cause))?;
    let uri = params.text_document["uri"]
        .as_str()
        .ok_or_else(|| failure(ErrorCode::InvalidParams, "no document is named"))?;
    let view = snapshot.workspace.view(&resolved(&path_of(uri))).map_err(refusal)?;
    if is_turtle(view.text()) {
        return Ok(Value::Null);
    }
    let lines = Lines::of(view.text());
    handler(&Question { snapshot, uri, view: &view, offset: lines.offset(params.position), lines, params: &params })
}

fn codes(kind: Kind) -> (usize, u8, u8) {
    let index = KINDS.iter().position(|(own, ..)| *own == kind).unwrap_or_default();
    (index, KINDS[index].2, KINDS[index].3)
}

fn edit(lines: &Lines<'_>, range: Range<usize>, text: &str) -> Value {
    json!({"range": lines.stretch(range), "newText": text})
}

fn completion(asked: &Question<'_>) -> Answer {
    let (word, found) = editor::completions(asked.view, asked.offset);
    // An editor matches what has been typed, which may start with a quote.
    let quote = asked.view.text()[word.clone()].get(..1).filter(|first| matches!(*first, "\"" | "'"));
    let item = |(rank, own): (usize, &Completion)| {
        let is_bare =
            quote.is_some() && own.text == own.label && own.kind == Kind::Value && own.text.parse::<f64>().is_err();
        let text = if is_bare { format!("{0}{1}{0}", quote.unwrap_or_default(), own.text) } else { own.text.clone() };
        json!({
            "label": own.label,
            "kind": codes(own.kind).1,
            "detail": own.detail,
            "sortText": format!("{rank:06}"),
            "filterText": format!("{}{}", quote.unwrap_or_default(), own.label),
            "textEdit": edit(&asked.lines, word.clone(), &text),
        })
    };
    Ok(found.iter().enumerate().map(item).collect())
}

fn hover(asked: &Question<'_>) -> Answer {
    Ok(editor::hover(asked.view, asked.offset).map_or(
        Value::Null,
        |(range, text)| json!({"range": asked.lines.stretch(range), "contents": {"kind": "markdown", "value": text}}),
    ))
}

/// For each file: its URI, and the stretches in it.
fn stretches(asked: &Question<'_>, places: Places) -> Vec<(String, Vec<Stretch>)> {
    let files = places.0.into_iter().map(|(path, (text, ranges))| {
        let lines = Lines::of(&text);
        (asked.snapshot.uri_of(&path), ranges.into_iter().map(|(start, end)| lines.stretch(start..end)).collect())
    });
    files.collect()
}

fn locations(asked: &Question<'_>, places: Places) -> Value {
    let files = stretches(asked, places);
    files.iter().flat_map(|(uri, ranges)| ranges.iter().map(move |range| json!({"uri": uri, "range": range}))).collect()
}

fn references(asked: &Question<'_>) -> Answer {
    let with_declarations = asked.params.context["includeDeclaration"] == true;
    let places = editor::references(&asked.snapshot.workspace, asked.view, asked.offset, with_declarations);
    Ok(locations(asked, places.map_err(refusal)?))
}

fn rename(asked: &Question<'_>) -> Answer {
    let name = &asked.params.new_name;
    let places = editor::rename(&asked.snapshot.workspace, asked.view, asked.offset, name).map_err(refusal)?;
    let edits = |ranges: Vec<Stretch>| ranges.iter().map(|range| json!({"range": range, "newText": name})).collect();
    let changes: Map<String, Value> =
        stretches(asked, places).into_iter().map(|(uri, ranges)| (uri, edits(ranges))).collect();
    Ok(json!({"changes": changes}))
}

fn symbols(asked: &Question<'_>, headings: &[Heading]) -> Value {
    let symbol = |heading: &Heading| {
        json!({
            "name": heading.name,
            "detail": heading.description,
            "kind": codes(heading.kind).2,
            "range": asked.lines.stretch(heading.statement.clone()),
            "selectionRange": asked.lines.stretch(heading.range.clone()),
            "children": symbols(asked, &heading.children),
        })
    };
    headings.iter().map(symbol).collect()
}

fn formatting(asked: &Question<'_>) -> Answer {
    let (old, new) = (asked.view.text(), formatted(asked.view.text(), asked.view.tree()));
    Ok((new != old).then(|| edit(&asked.lines, 0..old.len(), &new)).into_iter().collect())
}

fn code_actions(asked: &Question<'_>) -> Answer {
    let wanted = asked.lines.range(asked.params.range.unwrap_or_default());
    let mut actions = Vec::new();
    for problem in editor::problems(asked.view, false) {
        if problem.range.start > wanted.end || problem.range.end < wanted.start {
            continue;
        }
        actions.extend(editor::fixes(asked.view, &problem).into_iter().map(|fix| {
            json!({
                "title": fix.title,
                "kind": "quickfix",
                "diagnostics": [diagnostic(&problem, &asked.lines)],
                "edit": {"changes": {asked.uri: [edit(&asked.lines, fix.range, &fix.text)]}},
            })
        }));
    }
    Ok(actions.into())
}

/// A check that an edit has cut short says nothing of the properties.
fn verdicts(asked: &Question<'_>) -> Result<Vec<(Range<usize>, String)>, ResponseError> {
    let found = editor::verdicts(asked.view);
    let is_stale = asked.snapshot.workspace.interrupt.is_raised();
    if is_stale { Err(failure(ErrorCode::ContentModified, "the files have changed")) } else { Ok(found) }
}

fn inlay_hints(asked: &Question<'_>) -> Answer {
    let text = asked.view.text();
    let wanted = asked.params.range.map_or(0..text.len(), |range| asked.lines.range(range));
    let hint = |(name, verdict): (Range<usize>, String)| {
        let end = text[name.end..].find(['\r', '\n']).map_or(text.len(), |at| name.end + at);
        (wanted.start <= end && name.start <= wanted.end)
            .then(|| json!({"position": asked.lines.position(end), "label": verdict, "paddingLeft": true}))
    };
    Ok(verdicts(asked)?.into_iter().filter_map(hint).collect())
}

fn code_lenses(asked: &Question<'_>) -> Answer {
    let lens = |(name, verdict): (Range<usize>, String)| json!({"range": asked.lines.stretch(name), "command": {"title": verdict, "command": ""}});
    Ok(verdicts(asked)?.into_iter().map(lens).collect())
}

fn semantic_tokens(asked: &Question<'_>) -> Answer {
    let (mut data, mut last) = (Vec::new(), Position::default());
    for (range, kind) in editor::highlights(asked.view) {
        let Stretch { start, end } = asked.lines.stretch(range);
        let step = if start.line == last.line { start.character - last.character } else { start.character };
        data.extend([start.line - last.line, step, end.character - start.character, codes(kind).0 as u32, 0]);
        last = start;
    }
    Ok(json!({"data": data}))
}
