//! `sysi svd`.

use crate::support::{Run, SOLVER, Scratch, Suite, cases, project, sysi};

pub fn register(suite: &mut Suite) {
    suite.test("svd::sample", &[SOLVER], sample);
    suite.test("svd::damaged", &[SOLVER], damaged);
}

fn sample() {
    let (scratch, expected) = (Scratch::new(), project("tests/svd/sample.sysp"));
    let written = sysi().arg("svd").arg(project("tests/svd/sample.svd")).succeeds();
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&expected, &written.stdout).unwrap();
    }
    assert_eq!(written.text(), std::fs::read_to_string(&expected).unwrap());
    let left_out = [
        "UART0.ODD",
        "UART0.WIDE",
        "UART0.CTRL.BEYOND",
        "UART0.CTRL.STOP.Stops.many",
        "DMA%s.EGG",
        "DMA%s.HEN",
    ];
    assert!(
        left_out.iter().all(|name| written.stderr.contains(&format!(": `{name}` "))),
        "{}",
        written.stderr
    );
    assert_eq!(written.stderr.matches("warning").count(), left_out.len());
    sysi().args(["fmt", "--check"]).arg(&expected).succeeds();
    let user =
        "(fn send ((u Uart)) unit (mmio-write u.ctrl.stop UART-CTRL-IDLE-1-5) (mmio-write u.tx-data 'a'))
        (fn main () unit (send UART1) (send UART0))
        (fn unused () w32 (mmio-read (. (get DMAB.ch 2) from)))";
    let ran = sysi()
        .args(["run", "--board", "sifive-e"])
        .arg(expected)
        .arg(scratch.write("a.sysp", user))
        .succeeds();
    assert_eq!(ran.text(), "a");
}

/// Whatever the file says, the answer is an error, or declarations that check.
fn damaged() {
    let (scratch, text) = (Scratch::new(), std::fs::read_to_string(project("tests/svd/sample.svd")).unwrap());
    let pieces: Vec<_> = text.split_inclusive(['<', '>']).collect();
    let values: Vec<_> =
        (0..pieces.len()).filter(|&at| pieces[at].ends_with('<') && pieces[at].trim().len() > 1).collect();
    let others = [
        "0",
        "1",
        "3",
        "64",
        "4294967295",
        "0xFFFFFFFFFFFFFFFF",
        "[0:9]",
        "9-0",
        "0-4000000000",
        "",
        "%s",
        "é",
        "UART0",
        "CH[%s]",
    ];
    for seed in 0..cases("SVD_CASES", 60) {
        let (mut random, mut pieces) = (
            fastrand::Rng::with_seed(seed),
            pieces.iter().map(|&piece| piece.to_owned()).collect::<Vec<_>>(),
        );
        for _ in 0..random.u32(1..3) {
            pieces[values[random.usize(..values.len())]] =
                format!("{}<", others[random.usize(..others.len())]);
        }
        let written =
            sysi().args(["svd", "--target", "rv32i"]).arg(scratch.write("a.svd", pieces.concat())).outcome();
        assert!(
            matches!(written.status, Some(0 | 1)) && !written.stderr.contains("internal"),
            "seed {seed}: {}",
            written.stderr
        );
        sysi().args(["check", "--target", "rv32i"]).arg(scratch.write("a.sysp", written.stdout)).succeeds();
    }
}
