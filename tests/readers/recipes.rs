//! The bundled recipes, on small made-up logs of the shapes that they are written for.

use crate::support::check;
use serde_json::{Value, json};
use tracecheck::{Report, Verdict};

fn follow(recipe: &str, files: &[(&str, String)]) -> Report {
    let path = format!("{}/properties/recipes/{recipe}.ttl", env!("CARGO_MANIFEST_DIR"));
    let report = check(files, &std::fs::read_to_string(path).unwrap(), 1);
    assert!(report.errors.is_empty(), "{:#?}", report.errors);
    report
}

/// Each failing property with its number of violations.
fn failures(report: &Report) -> Vec<(&str, u128)> {
    let failing = report.results.iter().filter(|result| result.verdict == Verdict::Fails);
    failing.map(|result| (result.property.as_str(), result.violations)).collect()
}

#[test]
fn among_us() {
    let turn = |step: u8, time: &str, name: &str, identity: &str, response: &str| {
        let (player, timestamp) = (json!({"name": name, "identity": identity}), format!("2030-05-06 07:{time}"));
        format!(
            "{:#}\n",
            json!({"step": step, "timestamp": timestamp, "player": player, "interaction": {"response": response}})
        )
    };
    let log = turn(0, "00:00.5", "teal", "Crewmate", "VENT from where?")
        + &turn(0, "00:30.5", "plum", "Impostor", "I VENT from the galley")
        + &turn(1, "01:01.0", "teal", "Impostor", "I wait");
    let expected = [("OneTurnEach", 1), ("IdentitiesStay", 1), ("Prompt", 1), ("NoVenting", 1)];
    assert_eq!(failures(&follow("among-us", &[("a.json", log)])), expected);
}

#[test]
fn avalon() {
    let mission = |number: u8, vote: &str, card: &str, result: &str| {
        json!({"mission_number": number, "mission_result": result, "quest_actions": [{"player": "Kay", "action": card}],
            "proposals": [{"proposal_id": 0, "leader": "Kay", "votes": [{"player": "Kay", "vote": vote}]}]})
    };
    let game =
        |good: bool, missions: Vec<Value>| json!({"players": [{"name": "Kay", "is_good": good}], "missions": missions});
    let fair = game(false, (1..=3).map(|number| mission(number, "approve", "fail", "fail")).collect());
    let foul = game(true, vec![mission(1, "reject", "success", "success"), mission(2, "approve", "fail", "success")]);
    let log = |games: Value| [("a.json", json!({"games": games}).to_string())];
    assert_eq!(failures(&follow("avalon", &log(json!([fair])))), []);
    let broken = ["GoodPlayFair", "MissionsFollowTheRules", "LeadersBackTheirTeams", "NoBetrayal", "GamesEndOnTime"];
    assert_eq!(failures(&follow("avalon", &log(json!([fair, foul])))), broken.map(|name| (name, 1)));
}

#[test]
fn dwarf_fortress() {
    let figure = |(id, death): (u8, i8)| {
        format!("<historical_figure><id>{id}</id><death_year>{death}</death_year></historical_figure>")
    };
    let event = |(id, (seconds, kind, rest)): (usize, (i32, &str, &str))| {
        format!(
            "<historical_event><id>{id}</id><year>3</year><seconds72>{seconds}</seconds72><type>{kind}</type>{rest}</historical_event>"
        )
    };
    let events = [
        (500, "hf abducted", "<target_hfid>1</target_hfid><snatcher_hfid>2</snatcher_hfid>"),
        (-1, "changed creature type", "<changee_hfid>1</changee_hfid><changer_hfid>2</changer_hfid>"),
        (400, "hf died", "<hfid>1</hfid>"),
    ];
    let log = format!(
        "<df_world><historical_figures>{}</historical_figures><historical_events>{}</historical_events></df_world>",
        [(1, 4), (2, -1), (3, 2)].map(figure).concat(),
        events.into_iter().enumerate().map(event).collect::<String>()
    );
    let broken = ["DeathsAreDated", "DeathsAreTold", "NoVictimIsTransformed", "ClockRunsForward"];
    assert_eq!(failures(&follow("dwarf-fortress", &[("a.xml", log)])), broken.map(|name| (name, 1)));
}

#[test]
fn mesa() {
    let agents = "Step,AgentID,state,jail_sentence\n0,1,QUIET,0\n0,2,ACTIVE,0\n1,1,ARRESTED,3\n1,2,ACTIVE,1\n";
    let totals = ",active,quiet,arrested\n0,1,1,0\n1,1,1,1\n";
    let report = follow("mesa", &[("agents.csv", agents.into()), ("model.csv", totals.into())]);
    let broken = ["SentenceMeansJail", "ArrestFollowsRiot", "TablesAgree", "NoRioterStaysFree"];
    assert_eq!(failures(&report), broken.map(|name| (name, 1)));
    assert_eq!(report.outcome("RiotIsPunished").unwrap().pending, 1);
}

#[test]
fn neighborly() {
    let events = [
        ("0001-01", "JoinSettlementEvent"),
        ("0001-01", "BecomeAdultEvent"),
        ("0002-01", "FiredFromJob"),
        ("0002-01", "Retire"),
        ("0003-02", "StartANewJob"),
        ("0004-01", "Death"),
        ("0004-02", "BecomeSeniorEvent"),
    ];
    let event = |(id, (month, kind)): (usize, (&str, &str))| {
        let roles = json!([{"name": "subject", "gameobject": 1}, {"name": "business", "gameobject": 2}]);
        (id.to_string(), json!({"event_id": id, "timestamp": month, "event_type": kind, "roles": roles}))
    };
    let events: Value = events.into_iter().enumerate().map(event).collect();
    let objects = json!({"3": {"components": {"Relationship": {"owner": 1}, "Stats": {"romance": 0}}}});
    let report = follow("neighborly", &[("a.json", json!({"events": events, "gameobjects": objects}).to_string())]);
    let broken = ["DeadStayQuiet", "FiredMoveOn", "NoRehiring", "RetiredStayRetired", "SeniorBeforeDeath"];
    assert_eq!(failures(&report)[..5], broken.map(|name| (name, 1)));
    assert_eq!(report.diagnoses[0].causes, ["RomanceRises"]);
}

#[test]
fn neighborly_text() {
    let log = "[0001-02] Ida(4) immigrated to Elm.\n[0001-02] Ida(4) moved into a hut.\n\
        [0001-03] Max(5) immigrated to Elm.\n[0001-03] It rains.\n[0001-04] Max(5) moved into a hut.\n";
    assert_eq!(failures(&follow("neighborly-text", &[("a.log", log.into())])), [("Housed", 1)]);
}
