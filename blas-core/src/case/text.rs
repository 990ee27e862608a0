//! A case as a line of `name=value` words, for messages and for `--case`. Defaults are left out.

use super::{Case, Edge, Layout, Outline, Problem, Setting};
use crate::spec::{Alias, Kind, Letter, Subject};
use std::fmt::Display;
use std::str::FromStr;

type Switch = fn(&mut Layout) -> &mut bool;

const SWITCHES: [(&str, Switch); 5] = [
    ("handle=null", |layout| &mut layout.null_handle),
    ("mode=device", |layout| &mut layout.device_mode),
    ("order=row", |layout| &mut layout.row_major),
    ("order=unknown", |layout| &mut layout.unknown_order),
    ("letters=lower", |layout| &mut layout.lower_case),
];

impl Case {
    /// The arguments that a caller would recognise.
    pub fn show_arguments(&self, subject: Subject) -> String {
        let Self { problem, layout } = self;
        let mut words = Vec::new();
        for (param, declared) in subject.routine.params.iter().enumerate() {
            let (name, place) = (declared.name, layout.places[param]);
            match problem.settings[param] {
                Setting::Drawn => {}
                Setting::Letter(letter) => words.push(format!("{name}={}", char::from(letter.0))),
                Setting::Int(value) => words.push(format!("{name}={value}")),
                Setting::Scalar(value) => {
                    words.push(format!("{name}={}", subject.element(param).show(value)))
                }
            }
            if layout.null.contains(param) {
                words.push(format!("{name}=null"));
            }
            if let Some((_, element)) = layout.retyped.filter(|&(retyped, _)| retyped == param) {
                words.push(format!("{name}.type={element}"));
            }
            if declared.step_name() == Some("ld") {
                words.push(format!(
                    "{name}.ld={}",
                    Outline::of(subject, problem, param).ld(place.pad, layout.row_major)
                ));
            } else if problem.constant.contains(param) {
                words.push(format!("{name}.inc=0"));
            } else if declared.step_name().is_some()
                || (place.inc != 1 && matches!(declared.kind, Kind::Indices { .. }))
            {
                words.push(format!("{name}.inc={}", place.inc));
            }
        }
        if problem.batch_count != 1 {
            words.push(format!("batch_count={}", problem.batch_count));
        }
        if let Some(Alias { output, input }) = layout.alias {
            words.push(format!(
                "{}.at={}",
                subject.routine.params[output].name, subject.routine.params[input].name
            ));
        }
        words.extend(
            SWITCHES
                .iter()
                .filter(|(_, switch)| *switch(&mut { *layout }))
                .map(|(word, _)| (*word).to_owned()),
        );
        words.join(" ")
    }

    /// Everything that [`Self::parse`] needs.
    pub fn show(&self, subject: Subject) -> String {
        let Self { problem, layout } = self;
        let mut words = vec![self.show_arguments(subject)];
        for (param, declared) in subject.routine.operands() {
            let (name, place) = (declared.name, layout.places[param]);
            match place.edge {
                Edge::End => {}
                Edge::Start => words.push(format!("{name}.edge=start")),
                Edge::Inside(offset) => words.push(format!("{name}.edge={offset}")),
            }
            words.extend(
                layout.finite_poison.contains(param).then(|| format!("{name}.unset=finite")),
            );
            words.extend((place.gap != 0).then(|| format!("{name}.gap={}", place.gap)));
            words.extend(problem.shared.contains(param).then(|| format!("{name}.batches=shared")));
        }
        words.extend((layout.repeats != 0).then(|| format!("repeats={}", layout.repeats)));
        words.extend((layout.rivals != 0).then(|| format!("rivals={}", layout.rivals)));
        words.extend(problem.is_tiled.then(|| "sampled=true".to_owned()));
        words.push(format!("data={} seed={}", problem.data, problem.seed));
        words.join(" ").trim_start().to_owned()
    }

    pub fn parse(subject: Subject, text: &str) -> Result<Self, String> {
        let mut case = Self { problem: Problem::simplest(subject), layout: Layout::default() };
        // An ld is kept relative to the sizes, so it is read after them.
        let (lds, others): (Vec<_>, Vec<_>) =
            text.split_whitespace().partition(|word| word.contains(".ld="));
        for word in others.into_iter().chain(lds) {
            case.read_word(subject, word)
                .map_err(|why| format!("cannot read `{word}` in the case: {why}"))?;
        }
        Ok(case)
    }

    fn read_word(&mut self, subject: Subject, word: &str) -> Result<(), String> {
        if let Some((_, switch)) = SWITCHES.iter().find(|(known, _)| *known == word) {
            *switch(&mut self.layout) = true;
            return Ok(());
        }
        let (key, value) = word.split_once('=').ok_or("it is not of the form name=value")?;
        match key {
            "batch_count" => self.problem.batch_count = read(value)?,
            "data" => self.problem.data = read(value)?,
            "seed" => self.problem.seed = read(value)?,
            "sampled" => self.problem.is_tiled = read(value)?,
            "repeats" => self.layout.repeats = read(value)?,
            "rivals" => self.layout.rivals = read::<u8>(value)?.into(),
            _ => {
                let (name, field) = key.split_once('.').unwrap_or((key, ""));
                self.read_field(subject, find_param(subject, name)?, field, value)?;
            }
        }
        Ok(())
    }

    fn read_field(
        &mut self,
        subject: Subject,
        param: usize,
        field: &str,
        value: &str,
    ) -> Result<(), String> {
        let Self { problem, layout } = self;
        let (declared, place) = (&subject.routine.params[param], &mut layout.places[param]);
        let no_such_setting = || format!("`{}` has no such setting", declared.name);
        match (field, problem.settings[param], value) {
            ("", _, "null") if declared.is_operand() => layout.null.set(param, true),
            ("", Setting::Int(_), _) => problem.settings[param] = Setting::Int(read(value)?),
            ("", Setting::Letter(_), _) => {
                let letter = Letter(read::<char>(value)?.to_ascii_uppercase() as u8);
                problem.settings[param] = Setting::Letter(letter);
            }
            ("", Setting::Scalar(_), _) => {
                let (element, value) =
                    (subject.element(param), read::<num_complex::Complex64>(value)?);
                let im = if element.is_complex() { element.format().round(value.im) } else { 0.0 };
                problem.settings[param] = Setting::Scalar(num_complex::Complex64::new(
                    element.format().round(value.re),
                    im,
                ));
            }
            ("type", ..) => layout.retyped = Some((param, read(value)?)),
            _ if !declared.is_operand() => return Err(no_such_setting()),
            ("inc", ..) if matches!(declared.kind, Kind::Vector { .. }) => match read(value)? {
                0 => problem.constant.set(param, true),
                inc => place.inc = inc,
            },
            ("inc", ..) if matches!(declared.kind, Kind::Indices { .. }) => {
                place.inc = read(value)?
            }
            ("ld", ..) if declared.step_name() == Some("ld") => {
                place.pad = read::<i64>(value)?
                    .saturating_sub(Outline::of(subject, problem, param).ld(0, layout.row_major))
            }
            ("unset", _, "finite") => layout.finite_poison.set(param, true),
            ("gap", ..) => place.gap = read(value)?,
            ("edge", _, "start") => place.edge = Edge::Start,
            ("edge", ..) => place.edge = Edge::Inside(read(value)?),
            ("batches", _, "shared") => problem.shared.set(param, true),
            ("at", ..) => {
                layout.alias = Some(Alias { output: param, input: find_param(subject, value)? })
            }
            _ => return Err(no_such_setting()),
        }
        Ok(())
    }
}

fn read<T: FromStr<Err: Display>>(value: &str) -> Result<T, String> {
    value.parse().map_err(|error: T::Err| error.to_string())
}

fn find_param(subject: Subject, name: &str) -> Result<usize, String> {
    let found = subject.routine.params.iter().position(|param| param.name == name);
    found.ok_or_else(|| format!("{} has no parameter `{name}`", subject.name()))
}
