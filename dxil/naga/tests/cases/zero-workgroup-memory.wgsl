// Each group finds its memory zero, though the one before left it dirty.
// groups: 16 1 1
// u1 = 0*16

@group(0) @binding(1) var<storage, read_write> out: array<u32>;

struct Cell { id: u32, at: vec3f }
struct State { count: atomic<u32>, flag: bool, cells: array<array<Cell, 7>, 5> }
var<workgroup> shared_state: State;

@compute @workgroup_size(5)
fn main(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u) {
    var seen = atomicLoad(&shared_state.count) + u32(shared_state.flag);
    for (var k = 0; k < 35; k++) {
        let cell = shared_state.cells[k / 7][k % 7];
        seen += cell.id + u32(cell.at.y);
    }
    workgroupBarrier();
    atomicStore(&shared_state.count, 9);
    shared_state.flag = true;
    for (var k = 0; k < 7; k++) {
        shared_state.cells[i][k] = Cell(1, vec3(2));
    }
    if i == 4 { out[group.x] = seen; }
}
