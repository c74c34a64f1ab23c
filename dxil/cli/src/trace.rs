//! Looking between the passes: their IR, their changes and their time, all on standard error.

use std::fmt::Write;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use dxil::Step;
use dxil::passes::Pass;
use similar::TextDiff;

use crate::opt::parse_pass;
use crate::report::{WrongUsage, log};

#[derive(clap::Args)]
#[group(id = "trace")]
#[command(next_help_heading = "Developing passes")]
pub struct Args {
    /// Print the IR after the first run of PASS, or with PASS:N after its Nth. The text compiles on from there
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = parse_run)]
    print_after: Vec<Run>,
    /// Print the IR after every pass
    #[arg(long)]
    print_after_all: bool,
    /// Print what each pass changes, as a diff
    #[arg(long)]
    print_changed: bool,
    /// Verify the IR after each pass
    #[arg(long)]
    pub verify_each: bool,
    /// Print the time that each stage takes
    #[arg(long)]
    time_passes: bool,
}

/// One of the times that a pass runs, counted from 1.
#[derive(Clone, Copy, PartialEq)]
struct Run {
    pass: &'static str,
    number: usize,
}

fn parse_run(text: &str) -> Result<Run, String> {
    let (pass, number) = text.split_once(':').unwrap_or((text, "1"));
    let number = number.parse().ok().filter(|&number| number > 0).ok_or("runs are numbered from 1")?;
    Ok(Run { pass: parse_pass(pass)?.name, number })
}

fn runs_of(name: &str, passes: &[Pass]) -> usize {
    passes.iter().filter(|pass| pass.name == name).count()
}

impl Args {
    pub fn prints_ir(&self) -> bool {
        !self.print_after.is_empty() || self.print_after_all || self.print_changed
    }

    pub fn prints(&self) -> bool {
        self.prints_ir() || self.time_passes
    }

    /// Refuses to wait for a run that never comes.
    pub fn check(&self, passes: &[Pass]) -> Result<(), WrongUsage> {
        self.print_after.iter().try_for_each(|&Run { pass, number }| match runs_of(pass, passes) {
            0 => Err(WrongUsage(format!("`{pass}` is not among the passes that run"))),
            runs if runs < number => Err(WrongUsage(format!("the last run of `{pass}` is `{pass}:{runs}`"))),
            _ => Ok(()),
        })
    }
}

pub struct Tracer<'a> {
    args: &'a Args,
    /// Whether the passes are the whole pipeline, so that printed IR can record its place there.
    is_pipeline: bool,
    has_begun: bool,
    previous_ir: String,
    laps: Vec<(&'static str, Duration)>,
    lap_start: Instant,
}

impl<'a> Tracer<'a> {
    pub fn start(args: &'a Args, is_pipeline: bool) -> Self {
        let (previous_ir, laps) = Default::default();
        Self { args, is_pipeline, has_begun: false, previous_ir, laps, lap_start: Instant::now() }
    }

    /// Ends the stage called `name`.
    pub fn lap(&mut self, name: &'static str) {
        self.laps.push((name, self.lap_start.elapsed()));
        self.lap_start = Instant::now();
    }

    pub fn step(&mut self, step: Step<'_>) {
        let has_begun = std::mem::replace(&mut self.has_begun, true);
        let last = step.done.last().filter(|_| has_begun);
        self.lap(last.map_or("verify", |pass| pass.name));
        let run = last.map(|pass| Run { pass: pass.name, number: runs_of(pass.name, step.done) });
        let heading = |Run { pass, number }| {
            format!("; After {pass} (run {number} of {})\n", number + runs_of(pass, step.remaining))
        };
        if let Some(run) = run.filter(|run| self.args.print_after_all || self.args.print_after.contains(run))
        {
            let ir = if self.is_pipeline { step.to_string() } else { step.module.to_string() };
            log(&(heading(run) + &ir));
        }
        if self.args.print_changed {
            let old = std::mem::replace(&mut self.previous_ir, step.module.to_string());
            if let Some(run) = run.filter(|_| old != self.previous_ir) {
                let bold = Style::new().bold();
                log(&format!("{bold}{}{bold:#}{}", heading(run), diff(&old, &self.previous_ir)));
            }
        }
        self.lap_start = Instant::now();
    }

    pub fn finish(mut self) {
        if !self.args.time_passes {
            return;
        }
        let total: Duration = self.laps.iter().map(|lap| lap.1).sum();
        self.laps.push(("total", total));
        let row = |&(name, time): &(&str, Duration)| {
            format!(
                "{:10.1} µs {:5.1}%  {name}\n",
                time.as_secs_f64() * 1e6,
                time.div_duration_f64(total) * 100.0
            )
        };
        log(&self.laps.iter().map(row).collect::<String>());
    }
}

fn diff(old: &str, new: &str) -> String {
    // Past the deadline the diff is still right, only no longer the shortest.
    let lines = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let mut coloured = String::new();
    for line in lines.unified_diff().to_string().lines() {
        let style = match line.as_bytes().first() {
            Some(b'+') => AnsiColor::Green.on_default(),
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'@') => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        let _ = writeln!(coloured, "{style}{line}{style:#}");
    }
    coloured
}
