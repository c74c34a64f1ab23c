// HLSL given in place of its IR.
RWBuffer<float> Out;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = 1; }
