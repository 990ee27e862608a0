//! A case as rocblas-bench writes it: as flags, and as the first columns of its CSV.

use super::binding::{self, Key};
use super::function::{Function, TYPE_KEYS, deciding_types};
use super::header::{self, Column};
use super::request::{Request, type_name};
use super::resolve::Resolved;
use crate::case::{Data, Setting};
use crate::dialect::Form;
use crate::spec::{Choice, Kind, Letter};

/// One argument with its value.
struct Word {
    column: &'static str,
    flag: &'static str,
    value: String,
    /// That of a complex scalar.
    imaginary: Option<String>,
}

impl Word {
    fn new<T>(key: Key<T>, value: impl ToString) -> Self {
        Self { column: key.column, flag: key.flag, value: value.to_string(), imaginary: None }
    }
}

impl Resolved {
    /// The name and value of each column that comes before the timings. `request` says whether the
    /// function and the types are among them.
    pub fn columns(&self, request: &Request) -> Vec<Column> {
        let mut columns = Vec::new();
        columns.extend(request.log_function_name.then(|| ("function", self.function.name())));
        if request.log_datatype {
            let mut types = request.types();
            let own = deciding_types(self.function.subject);
            if types[0] != own[0].1 {
                // The function's name gave the types.
                types.fill(own[0].1);
            }
            own.into_iter().for_each(|(key, element)| types[key] = element);
            columns.extend(TYPE_KEYS.into_iter().zip(types.map(|it| type_name(it).to_owned())));
        }
        let words = self.words().into_iter().filter(|word| word.column != "geam_ex_op");
        columns.extend(words.map(|Word { column, value, imaginary, .. }| {
            (column, imaginary.map_or(value.clone(), |imaginary| format!("({value}: {imaginary})")))
        }));
        header::rearrange(&mut columns, self.function, request);
        columns
    }

    /// The flags that ask for this call again.
    pub fn flags(&self) -> Vec<String> {
        let (subject, mut flags) = (self.function.subject, self.function.flags());
        let mut add = |flag: &str, value: &str| flags.extend([flag.to_owned(), value.to_owned()]);
        for Word { flag, value, imaginary, .. } in self.words() {
            add(flag, &value);
            if let Some(imaginary) = imaginary.filter(|imaginary| imaginary != "0") {
                add(&format!("{flag}i"), &imaginary);
            }
        }
        match self.case.problem.data {
            Data::Exact => add("--initialization", "rand_int"),
            Data::Zeros => add("--initialization", "rand_int_zero_one"),
            Data::Subnormal => add("--initialization", "denorm"),
            _ => {}
        }
        if binding::overwriting(subject.routine).is_some() && self.case.layout.alias.is_none() {
            flags.push("--outofplace".to_owned());
        }
        flags
    }

    /// The signature's order, but for the habits of rocblas-bench.
    fn words(&self) -> Vec<Word> {
        let routine = self.function.subject.routine;
        let count = |choice| {
            routine.params_where(|it| matches!(it.kind, Kind::Choice(own) if own == choice)).count()
        };
        let is_general_product = count(Choice::Trans) == 2 && count(Choice::Uplo) == 0;
        let rank = |param: &usize| match (routine.params[*param].name, &routine.params[*param].kind)
        {
            (_, Kind::Choice(_) | Kind::Size) | ("alpha", _) => 0,
            ("a", Kind::Matrix(_)) => 1,
            ("beta", _) if is_general_product => 2,
            _ => 3,
        };
        let mut params: Vec<_> = (0..routine.params.len()).collect();
        params.sort_by_key(rank);
        let (mut words, mut last) = (Vec::<Word>::new(), Vec::new());
        for param in params {
            words.extend(self.value(param));
            words.extend(
                binding::step(routine, param).map(|key| Word::new(key, self.scope().step(param))),
            );
            // Level 1 has its strides after all of the increments.
            if routine.has_matrix() { &mut words } else { &mut last }.extend(self.stride(param));
        }
        words.append(&mut last);
        if self.function.form != Form::Plain {
            let value = self.case.problem.batch_count.to_string();
            words.push(Word {
                column: "batch_count",
                flag: "--batch_count",
                value,
                imaginary: None,
            });
        }
        // Two matrices may share their flags.
        let mut seen = std::collections::BTreeSet::new();
        words.retain(|word| seen.insert(word.flag));
        words
    }

    fn value(&self, param: usize) -> Option<Word> {
        let subject = self.function.subject;
        let declared = &subject.routine.params[param];
        Some(match (&declared.kind, self.case.problem.settings[param]) {
            (Kind::Size, Setting::Int(size)) => Word::new(binding::size(declared.name), size),
            (&Kind::Choice(choice), Setting::Letter(letter)) => {
                let key = binding::choice(subject.routine, param)?;
                match (choice, letter) {
                    (Choice::Semiring, _) => Word::new(key, choice.code(letter)),
                    (Choice::Uplo, Letter::BOTH) => Word::new(key, 'F'),
                    _ => Word::new(key, char::from(letter.0)),
                }
            }
            (_, Setting::Scalar(value)) => {
                let element = subject.element(param);
                let word =
                    Word::new(binding::scalar(declared.name)?, element.format().show(value.re));
                Word {
                    imaginary: element.is_complex().then(|| element.format().show(value.im)),
                    ..word
                }
            }
            _ => return None,
        })
    }

    fn stride(&self, param: usize) -> Option<Word> {
        let Function { subject, form, .. } = self.function;
        let key = binding::stride(subject.routine, param).filter(|_| form == Form::Strided)?;
        let apart = self.lengths(param).0 + i64::from(self.case.layout.places[param].gap);
        Some(Word::new(key, if self.case.problem.shared.contains(param) { 0 } else { apart }))
    }
}
