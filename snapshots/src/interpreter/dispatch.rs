//! The order in which groups, waves and threads run.

use anyhow::Result;
use dxil::ir::DxOp;

use super::Machine;
use super::convergence::Loops;
use super::entry::Entry;
use super::scalar::Datum;
use super::thread::{Functions, Meeting, Thread, ThreadIds};

impl Machine<'_> {
    pub(super) fn dispatch(&mut self, entry: &Entry) -> Result<()> {
        self.device.wave_size = entry.wave_size.unwrap_or(self.device.wave_size).clamp(4, 128);
        let functions: Functions<'_> =
            self.module.bodies().map(|(id, body)| (id, (body, Loops::new(body)))).collect();
        for group in self.in_order(grid(self.case.groups)) {
            let ids = (0..).zip(grid(entry.threads)).map(|(flat, in_group)| {
                let in_dispatch = [0, 1, 2].map(|axis| group[axis] * entry.threads[axis] + in_group[axis]);
                ThreadIds { group, in_group, in_dispatch, flat }
            });
            let threads = ids.map(|ids| Thread::new(self, &functions, entry.function, ids));
            let threads = threads.collect::<Result<_>>()?;
            self.run_group(threads)?;
            self.instances.drain().for_each(|(_, object)| self.memory.release(object));
        }
        Ok(())
    }

    /// Takes each wave in turn to its next group barrier.
    fn run_group(&mut self, mut threads: Vec<Thread<'_>>) -> Result<()> {
        let mut waves = self.in_order(threads.chunks_mut(self.device.wave_size as usize));
        loop {
            let mut any_waits = false;
            for wave in &mut waves {
                any_waits |= self.run_wave(wave)?;
            }
            if !any_waits {
                return Ok(());
            }
        }
    }

    /// Runs a wave to its end, or just past a group barrier, in which case it gives `true`.
    fn run_wave(&mut self, wave: &mut [Thread<'_>]) -> Result<bool> {
        loop {
            for thread in self.in_order(wave.iter_mut()) {
                thread.run(self)?;
            }
            let waiting =
                wave.iter().enumerate().filter_map(|(lane, thread)| Some((lane, thread.meeting.as_ref()?)));
            let Some((_, first)) = waiting.clone().min_by_key(|(_, meeting)| &meeting.position) else {
                return Ok(false);
            };
            let active: Vec<_> = waiting.filter(|(_, meeting)| meeting.position == first.position).collect();
            let synchronises = synchronises_group(first);
            let results =
                active.iter().map(|&(lane, meeting)| Ok((lane, self.meet(lane, meeting, &active)?)));
            for (lane, result) in results.collect::<Result<Vec<(usize, Datum)>>>()? {
                wave[lane].leave_meeting(result);
            }
            if synchronises {
                return Ok(true);
            }
        }
    }

    fn in_order<T, I: DoubleEndedIterator<Item = T>>(&self, items: I) -> Vec<T> {
        if self.device.backwards { items.rev().collect() } else { items.collect() }
    }
}

fn grid([width, height, depth]: [u32; 3]) -> impl DoubleEndedIterator<Item = [u32; 3]> {
    (0..width * height * depth).map(move |at| [at % width, at / width % height, at / width / height])
}

fn synchronises_group(meeting: &Meeting) -> bool {
    matches!(meeting.op, DxOp::Barrier | DxOp::BarrierByMemoryType | DxOp::BarrierByMemoryHandle)
        && meeting.args.last().is_some_and(|mode| mode[0].bits & 1 == 1)
}
