//! `sysi explore`, in headless Chromium. Each test adds a script to the page that acts as a user
//! would, and then reads what that script found.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, SOLVER, Scratch, Suite, Tool, project, sysi};

const CHROMIUM: Tool = Tool::Program("chromium");
const HELPERS: &str = r#"
const all = (selector) => [...document.querySelectorAll(selector)];
const text = (selector) => all(selector).map((element) => element.textContent).join("");
const press = (key, target = document.body) => target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const pick = (name) => all("nav button").find((button) => button.textContent === name).click();
const choose = (id, value) => Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("change"));
"#;

pub fn register(suite: &mut Suite) {
    suite.test("explore::following_a_form", &[CHROMIUM, SOLVER], following_a_form);
    suite.test("explore::every_view_of_a_large_program", &[CHROMIUM, SOLVER], every_view_of_a_large_program);
    suite.test("explore::says_only_what_was_proved", &[SOLVER], says_only_what_was_proved);
    for target in ["rv64im", "rv32im"] {
        suite.test(format!("explore::layout::{target}"), &[CHROMIUM], move || layout(target));
    }
}

/// `script` is the body of a function, whose result comes back.
fn in_browser(source: &Path, options: &[&str], script: &str) -> Value {
    let scratch = Scratch::new();
    let page = sysi().arg("explore").arg(source).args(options).args(["-o", "-"]).succeeds().text();
    let script = format!(
        "<script>{HELPERS} let found; try {{ found = (() => {{ {script} }})(); }} catch (error) {{ found = error.stack; }}
         document.documentElement.textContent = 'FOUND' + [...new TextEncoder().encode(JSON.stringify(found))] + 'FOUND';</script>"
    );
    let mut browser = CHROMIUM.command();
    browser.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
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
