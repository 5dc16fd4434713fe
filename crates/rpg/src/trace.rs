//! One derivation, kept for reading: each value with the rule and the alternative that made it.

use serde::Serialize;
use serde_json::Value as Json;

use super::grammar::{Derivation, Extent, Finding, Origin};
use super::{Encounter, NpcGenerator, Params, Pin};

#[derive(Serialize)]
pub struct Trace {
    /// The steps in reading order. They are kept even when the NPCs that they give are refused.
    pub steps: Vec<Step>,
    #[serde(skip)]
    pub encounter: Result<Encounter, Finding>,
}

/// One node of a derivation. A rule that only continues its parent's list is left out, and its children move up.
#[derive(Serialize)]
pub struct Step {
    pub depth: usize,
    /// The name of the rule. It is empty for a string among other items.
    pub rule: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The line in the grammar of the alternative that was picked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The number of draws that the rule's conditions refused.
    pub redraws: usize,
    pub pinned: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<Json>,
    /// The index of the NPC that the step is part of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub npc: Option<usize>,
    #[serde(skip)]
    pub rule_at: Option<Extent>,
    #[serde(skip)]
    pub alternative_at: Option<Extent>,
    /// Whether the step's rule has other alternatives.
    #[serde(skip)]
    pub is_choice: bool,
}

impl NpcGenerator {
    pub fn trace(&self, params: &Params, pins: &[Pin]) -> Trace {
        let mut steps = Vec::new();
        let drawn = self.draw(params, pins, &self.own.logs, |derivation| steps = steps_of(derivation));
        Trace { steps, encounter: drawn.map(|drawn| self.adjusted(drawn, params, pins)) }
    }
}

fn steps_of(tree: &Derivation) -> Vec<Step> {
    let line_starts: Vec<usize> = tree.grammar.text.match_indices('\n').map(|(end, _)| end + 1).collect();
    // `within` holds, for each node, the depth of its children's steps and the index of its NPC.
    let mut within: Vec<(usize, Option<usize>)> = Vec::new();
    let (mut steps, mut npcs) = (Vec::new(), 0..);
    for (index, node) in tree.nodes.iter().enumerate() {
        let (depth, npc) = node.parent.map_or((0, None), |parent| within[parent]);
        let npc = if node.rule.is_some() && node.rule == tree.grammar.npc_rule { npcs.next() } else { npc };
        let is_step = !tree.continues_list(index) || node.value.is_some();
        within.push((depth + usize::from(is_step), npc));
        // A string among other items was made by its parent's rule.
        let maker = if node.rule.is_some() { node } else { &tree.nodes[node.parent.unwrap_or(0)] };
        let rule = maker.rule.map(|rule| &tree.grammar.rules()[rule]);
        let alternative_at = match (rule, maker.origin) {
            (Some(rule), Origin::Alternative(alternative)) => Some(rule.alternatives[alternative].at),
            _ => None,
        };
        steps.extend(is_step.then(|| Step {
            depth,
            rule: tree.name(index).to_owned(),
            value: node.value.map(|value| value.to_string()),
            line: alternative_at.map(|at| 1 + line_starts.partition_point(|&start| start <= at.start)),
            redraws: node.redraws,
            pinned: node.origin == Origin::Pinned,
            record: tree.record(index).cloned(),
            npc,
            rule_at: rule.map(|rule| rule.whole),
            alternative_at,
            is_choice: rule.is_some_and(|rule| rule.alternatives.len() > 1),
        }));
    }
    steps
}
