// pixref check --against dof-disc -p focus=4 -p range=6 -u Focus=4 -u Range=6
// Two passes: the first finds how blurred each pixel is, and the second gathers over a disc.
float Focus = 10;
float Range = 10;
float Radius = 5;  // In pixels.
float2 ScreenSize : VIEWPORTPIXELSIZE;

static const int Taps = 12;

Texture2D SceneTexture;
Texture2D DepthTexture;  // Linear view depth.
Texture2D LensTexture;   // What the first pass drew.

SamplerState Exact { Filter = MIN_MAG_MIP_POINT; AddressU = Clamp; AddressV = Clamp; };
SamplerState Smooth { Filter = MIN_MAG_MIP_LINEAR; AddressU = Clamp; AddressV = Clamp; };

struct Corner
{
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
};

Corner FullScreen(float3 position : POSITION0, float2 uv : TEXCOORD0)
{
    Corner corner = { float4(position, 1), uv };
    return corner;
}

float BlurAt(float depth)
{
    return smoothstep(0, Range / 2, abs(Focus - depth));
}

float4 Measure(Corner pixel) : SV_Target
{
    float depth = DepthTexture.Sample(Exact, pixel.uv).r;
    return float4(depth, BlurAt(depth), 0, 1);
}

float4 Gather(Corner pixel) : SV_Target
{
    float2 lens = LensTexture.Sample(Exact, pixel.uv).rg;
    float4 sum = SceneTexture.Sample(Exact, pixel.uv);
    float total = 1;
    for (int i = 0; i < Taps; i++)
    {
        float angle = radians(i * 137.508);
        float2 tap = sqrt((i + 0.5) / Taps) * float2(cos(angle), sin(angle));
        float2 uv = pixel.uv + tap * Radius * lens.g / ScreenSize;
        float depth = LensTexture.Sample(Smooth, uv).r;
        float weight = depth > lens.r ? 1 : BlurAt(depth);
        sum += weight * SceneTexture.Sample(Smooth, uv);
        total += weight;
    }
    return sum / total;
}

technique DepthOfField
{
    pass Measure
    {
        VertexShader = compile vs_4_0 FullScreen();
        PixelShader = compile ps_4_0 Measure();
    }
    pass Gather
    {
        VertexShader = compile vs_4_0 FullScreen();
        PixelShader = compile ps_4_0 Gather();
    }
}
