// lecture.nff, for POV-Ray.
global_settings { max_trace_level 5 }
background { color rgb <0.1, 0.2, 0.4> }
camera { location <0, 1.6, 6> right -x up y angle 45 look_at <0, 0.5, 0> }
light_source { <5, 8, 6> color rgb 0.7 }
light_source { <-6, 5, 3> color rgb 0.7 }

#macro Fill(Color, Diffuse, Specular, Shine, Transmit)
    texture {
        pigment { color rgb Color filter Transmit }
        finish { ambient 0 diffuse Diffuse phong Specular phong_size Shine reflection Specular }
    }
#end

polygon { 5, <-12, 0, 12>, <12, 0, 12>, <12, 0, -12>, <-12, 0, -12>, <-12, 0, 12> Fill(0.8, 0.8, 0.2, 20, 0) }
sphere { <-1.6, 0.8, 0>, 0.8 Fill(<1, 0.2, 0.2>, 0.7, 0.3, 40, 0) }
sphere { <0, 1, -1.2>, 1 Fill(0.9, 0.1, 0.9, 100, 0) }
sphere { <1.7, 0.7, 0.2>, 0.7 Fill(<0.2, 0.4, 1>, 0.7, 0.3, 40, 0) }
sphere { <0.2, 0.6, 1.7>, 0.6 Fill(1, 0.05, 0.1, 100, 0.85) interior { ior 1.5 } }
sphere { <-1, 0.3, 2.2>, 0.3 Fill(<1, 0.8, 0.2>, 0.9, 0, 10, 0) }
