//! `sysi explore`, in headless Chromium. Each test adds a script to the page that acts as a user
//! would, and then reads what that script found.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, SOLVER, Scratch, Suite, Tool, project, sysi};

const CHROMIUM: Tool = Tool::Program("chromium");
const HELPERS: &str = r##"
const all = (selector) => [...document.querySelectorAll(selector)];
const text = (selector) => all(selector).map((element) => element.textContent).join("");
const press = (key, target = document.body) => target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const pick = (name) => all("nav button").find((button) => button.textContent === name).click();
const choose = (id, value) => Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("change"));
const select = (name) => choose("function", all("#function option").find((it) => it.text.slice(2) === name).value);
const hover = (piece) => piece.dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
const after = (name, target, act) => new Promise((done) => (target.addEventListener(name, done, { once: true }), act()));
"##;

pub fn register(suite: &mut Suite) {
    suite.test("explore::following_a_form", &[CHROMIUM, SOLVER], following_a_form);
    suite.test("explore::every_view_of_a_large_program", &[CHROMIUM, SOLVER], every_view_of_a_large_program);
    suite.test("explore::says_only_what_was_proved", &[SOLVER], says_only_what_was_proved);
    suite.test("explore::the_tour_on_a_board", &[CHROMIUM], the_tour_on_a_board);
    suite.test("explore::failures_in_place", &[CHROMIUM, SOLVER], failures_in_place);
    suite.test("explore::a_refused_program", &[CHROMIUM], a_refused_program);
    suite.test("explore::history_and_controls", &[CHROMIUM], history_and_controls);
    for target in ["rv64im", "rv32im"] {
        suite.test(format!("explore::layout::{target}"), &[CHROMIUM], move || layout(target));
    }
}

/// `script` is the body of an async function, whose result comes back. `PAGE` in it is the page's text.
fn in_browser(source: &Path, options: &[&str], script: &str) -> Value {
    let scratch = Scratch::new();
    let page = sysi().arg("explore").arg(source).args(options).args(["-o", "-"]).outcome();
    let is_refused = page.stderr.contains("error[leak]");
    let page = page.expect_status(is_refused.into()).text();
    let script = script.replace("PAGE", &json!(page).to_string().replace('<', "\\u003c"));
    let script = format!(
        "<script>{HELPERS} (async () => {{ {script} }})().catch((error) => error.stack).then((found) =>
         document.documentElement.textContent = 'FOUND' + [...new TextEncoder().encode(JSON.stringify(found))] + 'FOUND');</script>"
    );
    let mut browser = CHROMIUM.command();
    browser.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--virtual-time-budget=60000",
        "--dump-dom",
    ]);
    browser
        .arg(format!("--user-data-dir={}", scratch.path("profile").display()))
        .arg(scratch.write("page.html", page + &script));
    let document = browser.succeeds().text();
    let bytes: Vec<u8> =
        document.split("FOUND").nth(1).unwrap().split(',').map(|byte| byte.parse().unwrap()).collect();
    serde_json::from_slice(&bytes).unwrap()
}

fn says_only_what_was_proved() {
    let explore = |text: &str, options: &[&str]| {
        let outcome =
            sysi().args(["explore", "-", "-o", "-"]).args(options).feed(text.as_bytes()).expect_status(0);
        let page = outcome.text();
        let data = &page[page.find("{\"files\"").unwrap()..];
        let data: Value = serde_json::Deserializer::from_str(data).into_iter().next().unwrap().unwrap();
        let status = |function: &Value| function["proof"]["status"].as_str().unwrap().to_owned();
        let statuses: Vec<_> = data["functions"].as_array().unwrap().iter().map(status).collect();
        (statuses.join(" "), outcome.stderr.lines().filter(|line| line.starts_with("proved")).count())
    };
    let safe = "(fn same ((x u8)) u8 x)";
    assert_eq!(explore(safe, &[]), ("proved".into(), 4));
    assert_eq!(
        explore(&format!("{safe} (fn main () i64 (as i64 (same 0)))"), &[]),
        ("proved proved".into(), 4)
    );
    assert_eq!(explore(safe, &["--no-verify"]), ("unproved".into(), 3));
    assert_eq!(explore(safe, &["--no-validate"]), ("unproved".into(), 1));
    assert_eq!(explore(&format!("{safe} (fn next ((x u8)) u8 (+ x 1))"), &[]), ("unproved failed".into(), 0));
    let hard = "(fn f ((x w8)) unit (assert (!= (* x x) 2)))";
    assert_eq!(explore(hard, &["--no-cache", "--solver", "no-such-solver"]), ("unproved".into(), 0));
    let assuming = "(lemma small ((x int)) (ensures (< x 9)) (assume (< x 9)))
        (fn next ((x u8)) u8 (small x) (+ x 1)) (fn two () u8 (next 1))";
    assert_eq!(explore(&format!("{safe} {assuming}"), &[]), ("proved assumed assumed".into(), 4));
}

fn following_a_form() {
    let scratch = Scratch::new();
    let text = "; 😀 </script><img src=x onerror=alert(1)> <!-- $SCRIPT
(fn <b> ((x w64) (n i64)) w64
  (while (> n 0) (set n (- n 1)) (set x (* x x)))
  x)
(fn wrong ((x u8)) u8 (+ x 1))";
    let found = in_browser(
        &scratch.write("a.sysp", text),
        &[],
        r##"
        const point = () => all("#source span").find((it) => it.textContent === "*").dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
        const lit = ["desugar-for", "attach-cuts", "rewrite-spills", "encode"].map((pass) => (pick(pass), point(), text("#result .lit")));
        const [source, made, own] = [all("#source .row").map((row) => row.textContent).join("\n"), all("img, b").length, text("#proof")];
        pick("attach-cuts"), press("2");
        const graph = [text("#result .note"), all("#result .edge.back").length];
        press("1"), press("d"), pick("drop-cuts");
        const changes = [text("#result .removed"), all("#result .added").length, text("#pass-text"), text("#spec")];
        press("d"), press("ArrowDown", document.getElementById("source"));
        const byKeys = text("#source .lit");
        press("n");
        return { lit, source, made, own, graph, changes, byKeys, other: text("#proof, #proof-text") };
    "##,
    );
    let has = |value: &Value, part: &str| {
        assert!(value.as_str().is_some_and(|text| text.contains(part)), "`{part}` in {found:#}")
    };
    ["(* w64 x x)", "(mul v", "(mul a0 a0 a0)", "mul"]
        .iter()
        .zip(0..)
        .for_each(|(part, at)| has(&found["lit"][at], part));
    assert!(
        !found["lit"].to_string().contains("(sub") && !found["lit"].to_string().contains("addi"),
        "{found:#}"
    );
    assert_eq!(
        (found["source"].as_str(), &found["made"], &found["graph"][1], &found["changes"][1]),
        (Some(text), &json!(0), &json!(1), &json!(0))
    );
    has(&found["graph"][0], "(hint (ssa");
    [(0, "(cut"), (2, "cuts at loop heads"), (3, "(dialect sysi")]
        .iter()
        .for_each(|&(at, part)| has(&found["changes"][at], part));
    [("byKeys", "(fn <b>"), ("own", "not proved"), ("other", "fails[overflow]")]
        .iter()
        .for_each(|&(key, part)| has(&found[key], part));
}

fn every_view_of_a_large_program() {
    let found = in_browser(
        &project("tests/conformance/programs/features.sysp"),
        &["--regs", "5"],
        r##"
        const seen = { statuses: new Set(), spills: 0, ranges: 0, blocks: 0, empty: 0 };
        for (const _ of all("#function option")) {
          seen.statuses.add(text("#proof"));
          press("3"), (seen.spills += all("path.spill").length), (seen.ranges += all(".range").length);
          press("2"), pick("order-blocks"), (seen.blocks += all(".box").length);
          press("1"), pick("infer-types"), (seen.empty += all(".empty").length), press("n");
        }
        press("d"), all("nav button").forEach((button) => button.click());
        return { ...seen, statuses: [...seen.statuses] };
    "##,
    );
    assert_eq!((&found["statuses"], &found["empty"]), (&json!(["✓ proved"]), &json!(0)), "{found}");
    assert!(["spills", "ranges", "blocks"].iter().all(|key| found[key].as_u64() > Some(50)), "{found}");
}

/// Holds the page to what `build` says of the same program.
fn the_tour_on_a_board() {
    let (scratch, tour) = (Scratch::new(), project("programs/tour.sysp"));
    let options = ["--no-verify", "--no-validate", "--regs", "5", "--board", "sifive-e"];
    let found = in_browser(
        &tour,
        &options,
        r##"
        select("main"), press("3");
        const traffic = text("text.spill") + " " + text("text.reload");
        const slots = (kind) => all(`path.${kind}`).map((it) => [it.textContent.match(/\d+\)/)[0], it.getBBox().x]);
        const marks = { spills: slots("spill"), reloads: slots("reload") };
        press("2"), pick("order-blocks");
        const blocks = new Map(viewAt(state.pass).blocks.map((it) => [it.label, it.successors]));
        const reach = (start, avoided) => {
          const seen = new Set(start);
          for (const at of seen) if (at !== avoided) blocks.get(at).forEach((it) => seen.add(it));
          return seen;
        };
        // A loop head has an edge from a block that cannot be reached without it.
        const isHead = (head) => [...blocks].some(([at, next]) => next.includes(head) && (at === head || !reach([[...blocks.keys()][0]], head).has(at)));
        const heads = [all("text.title").filter((it) => it.textContent.includes("loop")).map((it) => it.textContent.split(" ")[0]), [...blocks.keys()].filter(isHead)];
        press("1"), pick("encode");
        const own = text("#path"), paths = new Set();
        const untied = all("#result .row").slice(1).filter((row) => (hover(row.lastElementChild), paths.add(text("#path")), !text("#source .lit"))).map((row) => row.textContent);
        document.getElementById("result").dispatchEvent(new MouseEvent("mouseleave"));
        const isBack = text("#path") === own;
        hover(all("#source .head").findLast((it) => it.textContent === "print-hex"));
        const inlined = text("#result .lit");
        const isApart = ["main", "hash"].map((name) => (select(name), !document.getElementById("apart").hidden));
        press("5");
        const cells = (selector) => all(`${selector} tr:has(td)`).map((row) => [...row.cells].map((it) => it.textContent));
        const memory = { gauges: all(".gauge").map((it) => it.textContent).join("; "), symbols: cells("#symbols"), chain: cells(".chain") };
        all(".link").find((it) => it.textContent === "main").click();
        return { traffic, marks, heads, untied, paths: paths.size, isBack, inlined, isApart, memory, address: location.hash };
    "##,
    );
    let mut build = sysi();
    build.arg("build").arg(tour).args(options).args(["--stats", "-o"]).arg(scratch.path("a"));
    let said = build.arg("--map").arg(scratch.path("map")).succeeds().stderr;
    let figure = |name: &str| {
        let line = said.lines().find(|line| line.starts_with("main:")).unwrap();
        line.split(' ').find_map(|it| it.strip_prefix(name)).unwrap()
    };
    let traffic = format!("▼ {} spills ▲ {} reloads", figure("spill_stores="), figure("reloads="));
    assert_eq!(found["traffic"], traffic, "{found:#}");
    let list = |value: &Value| value.as_array().unwrap().clone();
    for reload in list(&found["marks"]["reloads"]) {
        let is_its_spill = |spill: &Value| spill[0] == reload[0] && spill[1].as_f64() < reload[1].as_f64();
        assert!(list(&found["marks"]["spills"]).iter().any(is_its_spill), "{found:#}");
    }
    assert!(found["heads"][0] == found["heads"][1] && found["heads"][0] != json!([]), "{found:#}");
    assert_eq!(
        (&found["untied"], &found["isBack"], &found["isApart"]),
        (&json!([]), &json!(true), &json!([false, true]))
    );
    assert!(found["paths"].as_u64() > Some(1) && found["inlined"].to_string().contains("srl"), "{found:#}");

    let (memory, map) = (&found["memory"], std::fs::read_to_string(scratch.path("map")).unwrap());
    assert_eq!(memory["gauges"].as_str().unwrap().to_lowercase(), map.lines().next().unwrap().to_lowercase());
    let row = |name: &str| list(&memory["symbols"]).into_iter().find(|row| row[0] == name).unwrap();
    assert!(map.contains(&format!(" {}    main\n", row("main")[1].as_str().unwrap())), "{memory}");
    assert_eq!(row("second"), json!(["second", "1", "1", ""]));
    let depth = list(&memory["chain"]).pop().unwrap();
    assert!(map.contains(&format!("stack: {} of", depth[2].as_str().unwrap())), "{memory}");
    assert_eq!(found["address"], "#function=main&pass=encode&view=code&changes=0");
}

fn failures_in_place() {
    let (scratch, text) = (
        Scratch::new(),
        "(fn fine () u8 1)
(struct Level (n u8)
  (shared-invariant (< n 5)))
(global level Level (new Level 9))
(lemma small ((x int)) (ensures (< x 9)))
(fn next ((x u8)) u8
  (+ x 1))",
    );
    let found = in_browser(
        &scratch.write("a.sysp", text),
        &[],
        r##"
        const boxes = all("#source .error").map((box) => [box.previousSibling.textContent.trim(), box.textContent]);
        document.getElementById("errors").click();
        return { boxes, names: all("#function option").map((it) => it.text), count: text("#errors"), next: text("#proof"), wrong: text(".wrong") };
    "##,
    );
    let names = found["names"].to_string();
    assert!(["? fine", "✗ lemma small", "✗ next"].iter().all(|it| names.contains(it)), "{found:#}");
    assert!(names.contains("✗ struct Level") || names.contains("✗ global level"), "{found:#}");
    assert_eq!(
        (&found["count"], &found["next"], &found["boxes"][2][0]),
        (&json!("3 errors"), &json!("✗ fails"), &json!("(+ x 1))"))
    );
    let last = found["boxes"][2][1].as_str().unwrap();
    assert!(last.contains("a.sysp:7:3: error[overflow]") && last.contains("x = 255"), "{last}");
    assert!(found["wrong"].as_str().unwrap().ends_with("(+ x 1)"), "{found:#}");
}

fn a_refused_program() {
    let scratch = Scratch::new();
    let found = in_browser(
        &scratch.write("a.sysp", "(fn fine () u8 1)\n(fn leak () unit\n  (let b (buf-new u8 4)))"),
        &[],
        r##"
        const refusal = [all("nav button").at(-1).textContent, text("#function option"), text("#proof")];
        const errors = [text("#result .error"), text("#source .error")].map((it) => it.includes("a.sysp:3:3: error[leak]"));
        press("[");
        const before = text("#result").includes("(let b");
        for (const key of "2345") press(key);
        return { refusal, errors, before, memory: text("#result").includes("--board") };
    "##,
    );
    let refusal = ["check-ownership", "? fine✗ leak", "✗ fails"];
    assert_eq!(found, json!({ "refusal": refusal, "errors": [true, true], "before": true, "memory": true }));
}

fn history_and_controls() {
    let (scratch, text) = (
        Scratch::new(),
        "(struct S (a u8) (b i64)) (struct Outer (s (array S 2))) (struct Top (o Outer))
(fn first ((x w64)) w64 (for (i 0 100) (set x (* x x))) x)
(fn a-function-with-a-name-that-is-far-too-long-for-a-narrow-screen () u8 2)
(fn main () i64 0)",
    );
    let found = in_browser(
        &scratch.write("a.sysp", text),
        &["--no-verify", "--no-validate", "--board", "sifive-e"],
        r##"
        const place = () => [document.getElementById("function").selectedIndex, text("nav [aria-current=true]"), text("[aria-selected=true]")].join(" ");
        const go = async (act) => (await after("hashchange", window, act), place());
        press("n"), pick("select");
        const places = [await go(() => history.back()), await go(() => history.back()), await go(() => history.forward())];
        places.push(await go(() => (location.hash = "function=main&pass=drop-dead:2&view=graph")));
        const address = location.hash;

        press("4"), choose("struct", "S");
        const rename = (at, value) => ["input", "change"].forEach((name) => Object.assign(all("input[type=text]")[at], { value }).dispatchEvent(new Event(name)));
        const button = document.getElementById("down-0");
        rename(0, "b");
        const twice = text("#layout-summary");
        rename(0, "c");
        const isKept = button.isConnected;
        button.click();
        const layout = [twice, isKept, all("input[type=text]").map((it) => it.value).join(""), all("#type-0 option").filter((it) => /S|Outer|Top/.test(it.text)).length];

        const frame = Object.assign(document.createElement("iframe"), { srcdoc: PAGE, style: "width: 390px; height: 800px; border: 0" });
        await after("load", frame, () => document.body.append(frame));
        const [inner, cut] = [frame.contentDocument, []];
        // A frame of this kind has no address to keep.
        frame.contentWindow.history.pushState = () => {};
        for (const tab of inner.querySelectorAll("[role=tab]")) {
          tab.click();
          const isCut = (it) => it.getBoundingClientRect().right > 390 || (it.matches("section, .bar, .bar h2, #source, #result") && it.scrollWidth > it.clientWidth + 1);
          cut.push(...[...inner.body.querySelectorAll("*")].filter(isCut).slice(0, 3).map((it) => `${tab.textContent}: ${it.tagName} ${it.id}`));
        }
        return { places, address, layout, cut, drawn: inner.querySelectorAll(".gauge").length };
    "##,
    );
    let expected = json!({
        "places": ["1 attach-cuts Code", "0 attach-cuts Code", "1 attach-cuts Code", "2 drop-dead Graph"],
        "address": "#function=main&pass=drop-dead:2&view=graph&changes=0",
        "layout": ["Two fields are called b", true, "bc", 0],
        "cut": [], "drawn": 3,
    });
    assert_eq!(found, expected);
}

/// Edits a struct at random through the figure's controls, and holds each state to `sysi layout`.
fn layout(target: &str) {
    let (scratch, inner) = (Scratch::new(), "(struct Inner (a u16) (b (array u8 5)))");
    let source = scratch.write("a.sysp", format!("(struct S (a u8) (b i64) (c u8)) {inner}"));
    let found = in_browser(
        &source,
        &["--no-verify", "--target", target],
        r##"
        let seed = 7;
        const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
        const state = () => ({
          summary: text("#layout-summary"),
          fields: all(".figure tr").slice(1).map((row) => [row.querySelector("select").value, row.cells[2].textContent]),
        });
        press("4"), choose("struct", "S");
        const states = [state(), (document.getElementById("up-2").click(), state())];
        for (let step = 0; step < 200; step++) {
          const [count, action] = [states.at(-1).fields.length, random(8)];
          const at = random(Math.max(count, 1)), types = all(`#type-${at} option`);
          if (count === 0 || (action < 2 && count < 5)) document.getElementById("add-field").click();
          else if (action < 5) document.getElementById(`${["remove", "remove", "remove", "up", "down"][action]}-${at}`).click();
          else choose(`type-${at}`, types[random(types.length)].value);
          states.push(state());
        }
        return states;
    "##,
    );
    let states = found.as_array().unwrap_or_else(|| panic!("{found}"));
    assert!(
        states[0]["summary"].to_string().contains("size 24")
            && states[1]["summary"].to_string().contains("size 16")
    );
    for state in states {
        let fields = state["fields"].as_array().unwrap();
        let members: String = fields
            .iter()
            .zip(0..)
            .map(|(field, at)| format!(" (f{at} {})", field[0].as_str().unwrap()))
            .collect();
        let program = format!("{inner} (struct T{members}) (extern e ((t T)) unit)");
        let truth =
            sysi().args(["layout", "-", "--target", target]).feed(program.as_bytes()).expect_status(0).text();
        let (sizes, travel) = state["summary"].as_str().unwrap().split_once("; as an argument, ").unwrap();
        let has = |part: String| assert!(truth.contains(&part), "`{part}` of {state} in:\n{truth}");
        has(format!("struct T: {}\n", sizes.split(", padding").next().unwrap()));
        has(format!(" {travel}\n"));
        for (field, at) in fields.iter().zip(0..) {
            let row = truth.lines().find(|line| line.contains(&format!(" f{at} "))).unwrap();
            assert_eq!(row.split_whitespace().next(), field[1].as_str());
        }
    }
}
