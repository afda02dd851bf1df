//! What decides how long code takes, and whether a wait ever ends.

use super::commands::argument;
use super::{Findings, Survey};
use crate::analysis::dependencies::graph::Node;
use crate::analysis::dependencies::suspects::{Condition, Doubt, Suspect};
use crate::syntax::Invocation;
use rheum_engine::game::sound_source::Looping;
use rheum_engine::game::{Name, Program, RoutineId};
use rheum_engine::world::commands::{MESSAGE, StatePart};
use rheum_engine::world::tools::{Fact, SourceLine};

impl Findings {
    pub(in crate::analysis::dependencies) fn alive(&mut self, routine: RoutineId) -> Node {
        self.graph.depend(Node::Alive(routine), [Node::Runs(routine), Node::Ends(routine)]);
        Node::Alive(routine)
    }

    /// The nodes that decide whether a wait for the script or the sound of this name ends. Music loops,
    /// and so may an effect.
    pub(in crate::analysis::dependencies) fn end_of(
        &mut self,
        name: &Name,
        program: &Program,
        doubt: impl FnOnce(&str) -> Doubt,
    ) -> Vec<Node> {
        let mut nodes = Vec::from_iter(program.scripts.get(name).map(|it| self.alive(it.routine)));
        let Some(sound) = program.sounds.get(name) else { return nodes };
        nodes.push(Node::Fact(Fact::Music));
        if sound.looping.as_ref().is_some_and(|it| *it != Looping::Off) {
            let doubt = doubt("this may wait for ever for an effect that loops");
            let condition = Condition::IsEffect(name.clone());
            nodes.push(self.suspect(Suspect { doubt, condition }));
        }
        nodes
    }
}

/// Makes each `wait-for` depend on every script and sound whose name may come to it.
pub(super) fn resolve(findings: &mut Findings, program: &Program) {
    let waits: Vec<(_, SourceLine)> = std::mem::take(&mut findings.waits);
    for (index, (subject, line)) in waits.into_iter().enumerate() {
        for node in findings.flow.behind(subject) {
            let Node::Named(name) = node else { continue };
            let ends = findings.end_of(&name, program, |what| Doubt::at(program, line, what));
            findings.graph.depend(Node::Wait(index), ends);
        }
    }
}

impl Survey<'_> {
    /// Notes that time passes here, for as long as `reads` decide.
    pub(super) fn takes_time(&mut self, reads: &[Node]) {
        let causes = [reads, &self.guards, &self.barriers].concat();
        if self.cut_scenes > 0 {
            self.findings.graph.depend(Node::Hold(self.code.routine), causes.clone());
        }
        self.findings.graph.depend(Node::Duration(self.code.routine), causes);
    }

    /// Notes that another routine is run from here, and may take control from the player.
    pub(super) fn may_hold_in(&mut self, routine: RoutineId) {
        let causes = [&[Node::Hold(routine)], &self.guards[..], &self.barriers].concat();
        for node in [Node::Hold, Node::Duration] {
            self.findings.graph.depend(node(self.code.routine), causes.clone());
        }
    }

    /// Notes a `wait-for`, which may never end.
    pub(super) fn wait_for(&mut self, invocation: &Invocation, given: &[Node]) {
        for &part in invocation.command.reads {
            let StatePart::Script(index) = part else { continue };
            let Some(subject) = argument(invocation, index) else { continue };
            let (node, reads) = (Node::Wait(self.findings.waits.len()), given.to_vec());
            let message = self.named(subject).filter(|it| it.as_str() == MESSAGE);
            let busy = self.things_meant(subject).into_iter().chain(message).map(Node::Busy);
            self.findings.graph.depend(node.clone(), busy.chain(reads.clone()));
            self.findings.waits.push((reads, (self.code.routine, self.line_number)));
            self.bar(node.clone());
            self.may_hang(node);
        }
    }
}
