// pixref check --against dither -p matrix=2 -p bits=3,3,3
// A full-screen pass for the universal render pipeline. Its pattern starts at the bottom left.
Shader "Examples/URP Dither"
{
    Properties
    {
        _Levels ("Steps above black", Float) = 7
    }
    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" }
        Cull Off ZWrite Off
        Pass
        {
            HLSLPROGRAM
            #pragma vertex Vert
            #pragma fragment Frag
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Packages/com.unity.render-pipelines.core/Runtime/Utilities/Blit.hlsl"

            float _Levels;
            static const float2x2 Bayer = { 0, 2,
                                            3, 1 };

            half4 Frag(Varyings input) : SV_Target
            {
                half4 color = SAMPLE_TEXTURE2D_X(_BlitTexture, sampler_PointClamp, input.texcoord);
                uint2 cell = uint2(input.positionCS.xy) % 2;
                color.rgb = floor(color.rgb * _Levels + (Bayer[cell.y][cell.x] + 0.5) / 4) / _Levels;
                return color;
            }
            ENDHLSL
        }
    }
}
