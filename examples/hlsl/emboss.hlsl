// pixref check --against convolve -p kernel=emboss
// The kernel's first row is the top one, as Direct3D's v grows downwards.
Texture2D Source : register(t0);
SamplerState Clamped : register(s0);

static const float3x3 Kernel = { -2, -1, 0,
                                 -1,  1, 1,
                                  0,  1, 2 };

float4 main(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target
{
    float2 size;
    Source.GetDimensions(size.x, size.y);

    float3 sum = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += Kernel[y + 1][x + 1] * Source.Sample(Clamped, uv + float2(x, y) / size).rgb;
    return float4(sum, Source.Sample(Clamped, uv).a);
}
