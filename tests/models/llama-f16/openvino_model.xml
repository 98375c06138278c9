<?xml version="1.0"?>
<net name="Model5" version="11">
	<layers>
		<layer id="0" name="input_ids" type="Parameter" version="opset1">
			<data shape="?,?" element_type="i64" />
			<output>
				<port id="0" precision="I64" names="input_ids">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="1" name="attention_mask" type="Parameter" version="opset1">
			<data shape="?,?" element_type="i64" />
			<output>
				<port id="0" precision="I64" names="attention_mask">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="2" name="position_ids" type="Parameter" version="opset1">
			<data shape="?,?" element_type="i64" />
			<output>
				<port id="0" precision="I64" names="position_ids">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="3" name="beam_idx" type="Parameter" version="opset1">
			<data shape="?" element_type="i32" />
			<output>
				<port id="0" precision="I32" names="beam_idx">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="4" name="Constant_32937_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="" offset="0" size="2" />
			<output>
				<port id="0" precision="FP16" />
			</output>
		</layer>
		<layer id="5" name="Constant_32937" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="6" name="ShapeOf_32923" type="ShapeOf" version="opset3">
			<data output_type="i64" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I64">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="7" name="Constant_32925" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="8" name="Constant_32927" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="9" name="Gather_32928" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>2</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="10" name="Constant_32930" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="11" name="Constant_32932" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="12" name="Constant_32934" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="18" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="13" name="Concat_32935" type="Concat" version="opset1">
			<data axis="0" />
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="4" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="14" name="Broadcast_32938" type="Broadcast" version="opset3">
			<data mode="numpy" />
			<input>
				<port id="0" precision="FP32" />
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>0</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="15" name="ReadValue_32683" type="ReadValue" version="opset6">
			<data variable_id="past_key_values.1.valuepresent.1.value" variable_type="f32" variable_shape="?,2,?,12" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>0</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="past_key_values.1.value">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="16" name="Constant_32437" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="17" name="Gather_32438" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I32">
					<dim>-1</dim>
				</port>
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="18" name="Constant_30357_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 72" offset="26" size="144" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="19" name="Constant_30357" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="20" name="self.model.embed_tokens.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="251, 72" offset="170" size="36144" />
			<output>
				<port id="0" precision="FP16" names="self.model.embed_tokens.weight">
					<dim>251</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="21" name="self.model.embed_tokens.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>251</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>251</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="22" name="__module.model.embed_tokens/aten::embedding/Convert" type="Convert" version="opset1">
			<data destination_type="i32" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I32">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="23" name="__module.model.embed_tokens/aten::embedding/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="36314" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="24" name="__module.model.embed_tokens/aten::embedding/Gather" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="FP32">
					<dim>251</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="I32">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
				<port id="2" precision="I32" />
			</input>
			<output>
				<port id="3" precision="FP32" names="157,71,hidden_states.1,inputs_embeds">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="25" name="Constant_30342_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 72" offset="36318" size="144" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="26" name="Constant_30342" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="27" name="Constant_30341_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="36462" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="28" name="Constant_30341" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="29" name="Constant_30339_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="36464" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="30" name="Constant_30339" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="31" name="__module.model.layers.0.input_layernorm/aten::pow/Power" type="Power" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="158">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="32" name="Constant_17762" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="36466" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="33" name="__module.model.layers.0.input_layernorm/aten::mean/ReduceMean" type="ReduceMean" version="opset1">
			<data keep_dims="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="160,variance.1">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="34" name="Constant_30340" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="36474" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="35" name="__module.model.layers.0.input_layernorm/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="161">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="36" name="__module.model.layers.0.input_layernorm/aten::rsqrt/Sqrt" type="Sqrt" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="37" name="__module.model.layers.0.input_layernorm/aten::rsqrt/Divide" type="Divide" version="opset1">
			<data auto_broadcast="numpy" m_pythondiv="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="162">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="38" name="__module.model.layers.0.input_layernorm/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="163,164,hidden_states.3,hidden_states.5">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="39" name="__module.model.layers.0.input_layernorm/aten::mul/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="165,hidden_states.7">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="40" name="self.model.layers.0.self_attn.q_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="72, 72" offset="36478" size="10368" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.self_attn.q_proj.weight">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="41" name="self.model.layers.0.self_attn.q_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="42" name="__module.model.layers.0.self_attn.q_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="43" name="Constant_30343_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 72" offset="46846" size="144" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="44" name="Constant_30343" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="45" name="__module.model.layers.0.self_attn.q_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="177">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="46" name="Constant_31029" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="46990" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="47" name="__module.model.layers.0.self_attn/aten::view/Reshape" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="179">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>6</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="48" name="__module.model.layers.0.self_attn/aten::transpose/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="47022" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="49" name="__module.model.layers.0.self_attn/aten::transpose/Transpose" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>6</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="180,q.1">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="50" name="__module.model.rotary_emb/aten::to/Convert_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 6, 1" offset="47038" size="12" />
			<output>
				<port id="0" precision="FP16" names="128">
					<dim>1</dim>
					<dim>6</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="51" name="__module.model.rotary_emb/aten::to/Convert" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>6</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>6</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="52" name="57" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="47050" size="8" />
			<output>
				<port id="0" precision="I64" names="57" />
			</output>
		</layer>
		<layer id="53" name="__module.model.rotary_emb/aten::unsqueeze/Unsqueeze_2" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="134,135">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="54" name="__module.model.rotary_emb/aten::to/Convert_3" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="136,138,position_ids_expanded,position_ids_expanded.1">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="55" name="__module.model.rotary_emb/aten::matmul/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>6</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="139">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="56" name="__module.model.rotary_emb/aten::transpose/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="3" offset="47058" size="12" />
			<output>
				<port id="0" precision="I32">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="57" name="__module.model.rotary_emb/aten::transpose/Transpose" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I32">
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="140,freqs">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="58" name="__module.model.rotary_emb/aten::cat/Concat" type="Concat" version="opset1">
			<data axis="-1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="142,emb">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="59" name="__module.model.rotary_emb/aten::cos/Cos" type="Cos" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="143,144,147,cos.1,cos.3">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="60" name="__module.model.layers.0.self_attn/aten::unsqueeze/Unsqueeze" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="193,350,cos,cos.5">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="61" name="__module.model.layers.0.self_attn/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="195">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="62" name="Constant_18066" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47070" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="63" name="Constant_18068" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47078" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="64" name="Constant_18070" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47050" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="65" name="Constant_18022" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47086" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="66" name="__module.model.layers.0.self_attn/aten::slice/Slice" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="205,x2.1">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="67" name="__module.model.layers.0.self_attn/aten::neg/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="47094" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="68" name="__module.model.layers.0.self_attn/aten::neg/ConvertLike" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I32" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="69" name="__module.model.layers.0.self_attn/aten::neg/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="206">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="70" name="Constant_17963" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="71" name="Constant_18007" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47070" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="72" name="Constant_18009" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47050" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="73" name="Constant_17961" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47086" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="74" name="__module.model.layers.0.self_attn/aten::slice/Slice_1" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="200,x1.1">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="75" name="__module.model.layers.0.self_attn/aten::cat/Concat" type="Concat" version="opset1">
			<data axis="-1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="208">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="76" name="__module.model.rotary_emb/aten::sin/Sin" type="Sin" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="145,146,148,sin.1,sin.3">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="77" name="__module.model.layers.0.self_attn/aten::unsqueeze/Unsqueeze_1" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="194,351,sin,sin.5">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="78" name="__module.model.layers.0.self_attn/aten::mul/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="209">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="79" name="__module.model.layers.0.self_attn/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="210,query.1">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="80" name="Constant_32949_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="" offset="0" size="2" />
			<output>
				<port id="0" precision="FP16" />
			</output>
		</layer>
		<layer id="81" name="Constant_32949" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="82" name="Constant_32942" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="83" name="Constant_32944" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="84" name="Constant_32946" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="18" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="85" name="Concat_32947" type="Concat" version="opset1">
			<data axis="0" />
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="4" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="86" name="Broadcast_32950" type="Broadcast" version="opset3">
			<data mode="numpy" />
			<input>
				<port id="0" precision="FP32" />
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>0</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="87" name="ReadValue_32677" type="ReadValue" version="opset6">
			<data variable_id="past_key_values.0.keypresent.0.key" variable_type="f32" variable_shape="?,2,?,12" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>0</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="past_key_values.0.key">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="88" name="Constant_32428" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="89" name="Gather_32429" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I32">
					<dim>-1</dim>
				</port>
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="90" name="self.model.layers.0.self_attn.k_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="24, 72" offset="47098" size="3456" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.self_attn.k_proj.weight">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="91" name="self.model.layers.0.self_attn.k_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="92" name="__module.model.layers.0.self_attn.k_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="93" name="Constant_30344_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 24" offset="50554" size="48" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="94" name="Constant_30344" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="95" name="__module.model.layers.0.self_attn.k_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="183">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="96" name="Constant_31030" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="50602" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="97" name="__module.model.layers.0.self_attn/aten::view/Reshape_1" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="185">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>2</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="98" name="__module.model.layers.0.self_attn/aten::transpose/Constant_1" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="47022" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="99" name="__module.model.layers.0.self_attn/aten::transpose/Transpose_1" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>2</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="186,k.1">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="100" name="__module.model.layers.0.self_attn/aten::mul/Multiply_2" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="211">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="101" name="Constant_18208" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47070" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="102" name="Constant_18210" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47078" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="103" name="Constant_18212" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47050" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="104" name="Constant_18164" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47086" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="105" name="__module.model.layers.0.self_attn/aten::slice/Slice_2" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="221,x2.3">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="106" name="__module.model.layers.0.self_attn/aten::neg/Constant_1" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="47094" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="107" name="__module.model.layers.0.self_attn/aten::neg/ConvertLike_1" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I32" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="108" name="__module.model.layers.0.self_attn/aten::neg/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="222">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="109" name="Constant_18105" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="110" name="Constant_18149" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47070" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="111" name="Constant_18151" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47050" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="112" name="Constant_18103" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47086" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="113" name="__module.model.layers.0.self_attn/aten::slice/Slice_3" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="216,x1.3">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="114" name="__module.model.layers.0.self_attn/aten::cat/Concat_1" type="Concat" version="opset1">
			<data axis="-1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="224">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="115" name="__module.model.layers.0.self_attn/aten::mul/Multiply_3" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="225">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="116" name="__module.model.layers.0.self_attn/aten::add/Add_1" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="226,key_states.1">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="117" name="__module.model.layers.0.self_attn/aten::cat/Concat_2" type="Concat" version="opset1">
			<data axis="-2" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="236,237,hidden_states.9">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="118" name="56" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="10" size="8" />
			<output>
				<port id="0" precision="I64" names="56" />
			</output>
		</layer>
		<layer id="119" name="__module.model.layers.0.self_attn/aten::unsqueeze/Unsqueeze_2" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="238,239,240">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="120" name="__module.model.layers.0.self_attn/aten::size/ShapeOf_2" type="ShapeOf" version="opset3">
			<data output_type="i64" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="121" name="Constant_28564" type="Const" version="opset1">
			<data element_type="i64" shape="2" offset="50634" size="16" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="122" name="Constant_28565" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="123" name="Gather_28566" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
				<port id="1" precision="I64">
					<dim>2</dim>
				</port>
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I64">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="124" name="Constant_28432" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47086" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="125" name="ShapeOf_30669" type="ShapeOf" version="opset3">
			<data output_type="i64" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="126" name="Constant_30670" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="10" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="127" name="Constant_30671" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="128" name="Gather_30672" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I64" names="75,77,79,q_offset.3" />
			</output>
		</layer>
		<layer id="129" name="Constant_30693" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47050" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="130" name="Reshape_30694" type="Reshape" version="opset1">
			<data special_zero="false" />
			<input>
				<port id="0" precision="I64" />
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="131" name="ShapeOf_30677" type="ShapeOf" version="opset3">
			<data output_type="i64" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I64">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="132" name="Constant_30678" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="47050" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="133" name="Constant_30679" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="134" name="Gather_30680" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>3</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I64" names="73" />
			</output>
		</layer>
		<layer id="135" name="Constant_30695" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47050" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="136" name="Reshape_30696" type="Reshape" version="opset1">
			<data special_zero="false" />
			<input>
				<port id="0" precision="I64" />
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="137" name="Add_30697" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I64" names="234,391">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="138" name="Constant_28435" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="18" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="139" name="__module.model.layers.0.self_attn/prim::ListConstruct/SequenceMark_2" type="Concat" version="opset1">
			<data axis="0" />
			<input>
				<port id="0" precision="I64">
					<dim>2</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="4" precision="I64">
					<dim>5</dim>
				</port>
			</output>
		</layer>
		<layer id="140" name="__module.model.layers.0.self_attn/aten::expand/Broadcast" type="Broadcast" version="opset3">
			<data mode="bidirectional" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>5</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="242,hidden_states.11">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>3</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="141" name="Constant_31031" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="50650" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="142" name="__module.model.layers.0.self_attn/aten::reshape/Reshape" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>3</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="246,key.1">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="143" name="Constant_32961_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="" offset="0" size="2" />
			<output>
				<port id="0" precision="FP16" />
			</output>
		</layer>
		<layer id="144" name="Constant_32961" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="145" name="Constant_32954" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="146" name="Constant_32956" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="147" name="Constant_32958" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="18" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="148" name="Concat_32959" type="Concat" version="opset1">
			<data axis="0" />
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="4" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="149" name="Broadcast_32962" type="Broadcast" version="opset3">
			<data mode="numpy" />
			<input>
				<port id="0" precision="FP32" />
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>0</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="150" name="ReadValue_32679" type="ReadValue" version="opset6">
			<data variable_id="past_key_values.0.valuepresent.0.value" variable_type="f32" variable_shape="?,2,?,12" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>0</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="past_key_values.0.value">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="151" name="Constant_32431" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="152" name="Gather_32432" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I32">
					<dim>-1</dim>
				</port>
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="153" name="self.model.layers.0.self_attn.v_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="24, 72" offset="50682" size="3456" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.self_attn.v_proj.weight">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="154" name="self.model.layers.0.self_attn.v_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="155" name="__module.model.layers.0.self_attn.v_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="156" name="Constant_30345_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 24" offset="54138" size="48" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="157" name="Constant_30345" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="158" name="__module.model.layers.0.self_attn.v_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="189">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="159" name="Constant_31032" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="50602" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="160" name="__module.model.layers.0.self_attn/aten::view/Reshape_2" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="191">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>2</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="161" name="__module.model.layers.0.self_attn/aten::transpose/Constant_2" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="47022" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="162" name="__module.model.layers.0.self_attn/aten::transpose/Transpose_2" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>2</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="192,value_states.1">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="163" name="__module.model.layers.0.self_attn/aten::cat/Concat_3" type="Concat" version="opset1">
			<data axis="-2" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="252,253,hidden_states.13">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="164" name="__module.model.layers.0.self_attn/aten::unsqueeze/Unsqueeze_3" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="254,255,256">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="165" name="__module.model.layers.0.self_attn/aten::expand/Broadcast_1" type="Broadcast" version="opset3">
			<data mode="bidirectional" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>5</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="258,hidden_states.15">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>3</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="166" name="Constant_31033" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="50650" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="167" name="__module.model.layers.0.self_attn/aten::reshape/Reshape_1" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>3</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="262,value.1">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="168" name="__module.model/aten::new_ones/Broadcast" type="Const" version="opset1">
			<data element_type="boolean" shape="" offset="54186" size="1" />
			<output>
				<port id="0" precision="BOOL" names="109,result.1" />
			</output>
		</layer>
		<layer id="169" name="__module.model/aten::arange/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="36314" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="170" name="__module.model/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I64" />
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="81,82,85,kv_length" />
			</output>
		</layer>
		<layer id="171" name="__module.model/aten::arange/Constant_1" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="54187" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="172" name="__module.model/aten::arange/Range" type="Range" version="opset4">
			<data output_type="i64" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I64" />
				<port id="2" precision="I32" />
			</input>
			<output>
				<port id="3" precision="I64" names="94,95,kv_indices">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="173" name="54" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<output>
				<port id="0" precision="I64" names="54" />
			</output>
		</layer>
		<layer id="174" name="__module.model/aten::unsqueeze/Unsqueeze" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="104">
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="175" name="__module.model/aten::unsqueeze/Unsqueeze_1" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="105">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="176" name="__module.model/aten::unsqueeze/Unsqueeze_2" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="106,107,kv_idx">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="177" name="__module.model/aten::arange/Constant_2" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="36314" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="178" name="__module.model/aten::size/Constant_3" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="36314" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="179" name="__module.model/aten::size/Gather_3" type="Squeeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
				<port id="1" precision="I32" />
			</input>
			<output>
				<port id="2" precision="I64" names="88" />
			</output>
		</layer>
		<layer id="180" name="__module.model/aten::arange/Constant_4" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="54187" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="181" name="__module.model/aten::arange/Range_2" type="Range" version="opset4">
			<data output_type="i64" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I64" />
				<port id="2" precision="I32" />
			</input>
			<output>
				<port id="3" precision="I64" names="92">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="182" name="__module.model/aten::arange/Constant_3" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="54187" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="183" name="__module.model/aten::arange/Range_1" type="Range" version="opset4">
			<data output_type="i64" />
			<input>
				<port id="0" precision="I64" />
				<port id="1" precision="I64" />
				<port id="2" precision="I32" />
			</input>
			<output>
				<port id="3" precision="I64" names="87,q_length.1">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="184" name="__module.model/aten::select/Gather" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I64" names="89,90,q_offset" />
			</output>
		</layer>
		<layer id="185" name="__module.model/aten::add/Add_3" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="93,q_indices">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="186" name="__module.model/aten::unsqueeze/Unsqueeze_3" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="100">
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="187" name="__module.model/aten::unsqueeze/Unsqueeze_4" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="101,102">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="188" name="51" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="47086" size="8" />
			<output>
				<port id="0" precision="I64" names="51" />
			</output>
		</layer>
		<layer id="189" name="__module.model/aten::unsqueeze/Unsqueeze_5" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="103,q_idx">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="190" name="__module.model/aten::le/LessEqual" type="LessEqual" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="BOOL" names="110,111">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="191" name="__module.model/aten::__and__/BitwiseAnd" type="BitwiseAnd" version="opset13">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="BOOL" />
				<port id="1" precision="BOOL">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="BOOL" names="112,result">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="192" name="__module.model/aten::to/Convert_3" type="Convert" version="opset1">
			<data destination_type="boolean" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="BOOL" names="72,attention_mask.3">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="193" name="__module.model/aten::index/ShapeOf_1" type="ShapeOf" version="opset3">
			<data output_type="i32" />
			<input>
				<port id="0" precision="BOOL">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I32">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="194" name="Constant_20063" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="36314" size="4" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="195" name="__module.model/aten::index/ReduceProd" type="ReduceProd" version="opset1">
			<data keep_dims="true" />
			<input>
				<port id="0" precision="I32">
					<dim>2</dim>
				</port>
				<port id="1" precision="I32" />
			</input>
			<output>
				<port id="2" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="196" name="Constant_20065" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="47094" size="4" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="197" name="__module.model/aten::index/Concat" type="Concat" version="opset1">
			<data axis="0" />
			<input>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I32">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="198" name="__module.model/aten::index/Reshape" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="BOOL">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I32">
					<dim>2</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="BOOL">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="199" name="__module.model/aten::index/Convert" type="Convert" version="opset1">
			<data destination_type="i32" />
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="200" name="__module.model/aten::arange/Constant_5" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="36314" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="201" name="Constant_30682" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="202" name="Constant_30683" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="203" name="Gather_30684" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>3</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I64" names="84" />
			</output>
		</layer>
		<layer id="204" name="__module.model/aten::arange/Constant_6" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="54187" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="205" name="__module.model/aten::arange/Range_3" type="Range" version="opset4">
			<data output_type="i64" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I64" />
				<port id="2" precision="I32" />
			</input>
			<output>
				<port id="3" precision="I64" names="91,96,batch_indices">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="206" name="__module.model/aten::unsqueeze/Unsqueeze_6" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="97">
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="207" name="__module.model/aten::unsqueeze/Unsqueeze_7" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="98">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="208" name="__module.model/aten::unsqueeze/Unsqueeze_8" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="99,batch_idx">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="209" name="__module.model/aten::index/Convert_3" type="Convert" version="opset1">
			<data destination_type="i32" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="210" name="__module.model/aten::index/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="36314" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="211" name="__module.model/aten::index/Split" type="Split" version="opset1">
			<data num_splits="2" />
			<input>
				<port id="0" precision="I32">
					<dim>2</dim>
				</port>
				<port id="1" precision="I32" />
			</input>
			<output>
				<port id="2" precision="I32">
					<dim>1</dim>
				</port>
				<port id="3" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="212" name="__module.model/aten::index/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="213" name="__module.model/aten::index/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="214" name="__module.model/aten::index/Gather" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="BOOL">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
				<port id="2" precision="I32" />
			</input>
			<output>
				<port id="3" precision="BOOL">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="215" name="Constant_24274" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="36466" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="216" name="__module.model/aten::index/Reshape_8" type="Reshape" version="opset1">
			<data special_zero="false" />
			<input>
				<port id="0" precision="BOOL">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="BOOL">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="217" name="__module.model/aten::index/ShapeOf_5" type="ShapeOf" version="opset3">
			<data output_type="i32" />
			<input>
				<port id="0" precision="I32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="218" name="__module.model/aten::index/Reshape_12" type="Reshape" version="opset1">
			<data special_zero="false" />
			<input>
				<port id="0" precision="BOOL">
					<dim>-1</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="BOOL" names="114,115">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="219" name="__module.model/aten::__and__/BitwiseAnd_1" type="BitwiseAnd" version="opset13">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="BOOL">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="BOOL">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="BOOL" names="116,attention_mask.5">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="220" name="Constant_30843" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47050" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="221" name="Reshape_30844" type="Reshape" version="opset1">
			<data special_zero="false" />
			<input>
				<port id="0" precision="I64" />
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="222" name="Constant_28463" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47050" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="223" name="Constant_17597" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="36314" size="4" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="224" name="Unsqueeze_17601" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64" />
				<port id="1" precision="I32" />
			</input>
			<output>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="225" name="__module.model/prim::ListConstruct/SequenceMark" type="Concat" version="opset1">
			<data axis="0" />
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="4" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="226" name="__module.model/aten::expand/Broadcast" type="Broadcast" version="opset3">
			<data mode="bidirectional" />
			<input>
				<port id="0" precision="BOOL">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="BOOL" names="118,mask">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="227" name="__module.model/aten::to/Convert_5_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="" offset="0" size="2" />
			<output>
				<port id="0" precision="FP16" names="119" />
			</output>
		</layer>
		<layer id="228" name="__module.model/aten::to/Convert_5" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="229" name="__module.model/aten::to/Convert_6_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="" offset="54191" size="2" />
			<output>
				<port id="0" precision="FP16" names="121" />
			</output>
		</layer>
		<layer id="230" name="__module.model/aten::to/Convert_6" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="231" name="__module.model/aten::where/Select" type="Select" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="BOOL">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="FP32" />
				<port id="2" precision="FP32" />
			</input>
			<output>
				<port id="3" precision="FP32" names="123,attention_mask_1">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="232" name="__module.model.layers.0.self_attn/aten::scaled_dot_product_attention/ConvertLike" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="54193" size="4" />
			<output>
				<port id="0" precision="FP32" />
			</output>
		</layer>
		<layer id="233" name="__module.model.layers.0.self_attn/aten::scaled_dot_product_attention/ScaledDotProductAttention" type="ScaledDotProductAttention" version="opset13">
			<data causal="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
				<port id="4" precision="FP32" />
			</input>
			<output>
				<port id="5" precision="FP32" names="263,attn_output.1">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="234" name="__module.model.layers.0.self_attn/aten::transpose/Constant_3" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="47022" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="235" name="__module.model.layers.0.self_attn/aten::transpose/Transpose_3" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="264">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>6</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="236" name="Constant_31034" type="Const" version="opset1">
			<data element_type="i64" shape="3" offset="54197" size="24" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="237" name="__module.model.layers.0.self_attn/aten::reshape/Reshape_2" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>6</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="267">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="238" name="self.model.layers.0.self_attn.o_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="72, 72" offset="54221" size="10368" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.self_attn.o_proj.weight">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="239" name="self.model.layers.0.self_attn.o_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="240" name="__module.model.layers.0.self_attn.o_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="241" name="Constant_30346_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 72" offset="64589" size="144" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="242" name="Constant_30346" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="243" name="__module.model.layers.0.self_attn.o_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="271,hidden_states.17">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="244" name="__module.model.layers.0/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="276,278,hidden_states.19,hidden_states.21">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="245" name="Constant_30350_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 72" offset="64733" size="144" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="246" name="Constant_30350" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="247" name="Constant_30349_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="36462" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="248" name="Constant_30349" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="249" name="Constant_30347_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="36464" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="250" name="Constant_30347" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="251" name="__module.model.layers.0.post_attention_layernorm/aten::pow/Power" type="Power" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="279">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="252" name="Constant_18750" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="36466" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="253" name="__module.model.layers.0.post_attention_layernorm/aten::mean/ReduceMean" type="ReduceMean" version="opset1">
			<data keep_dims="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="281,variance.3">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="254" name="Constant_30348" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="36474" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="255" name="__module.model.layers.0.post_attention_layernorm/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="282">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="256" name="__module.model.layers.0.post_attention_layernorm/aten::rsqrt/Sqrt" type="Sqrt" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="257" name="__module.model.layers.0.post_attention_layernorm/aten::rsqrt/Divide" type="Divide" version="opset1">
			<data auto_broadcast="numpy" m_pythondiv="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="283">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="258" name="__module.model.layers.0.post_attention_layernorm/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="284,285,hidden_states.23,hidden_states.25">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="259" name="__module.model.layers.0.post_attention_layernorm/aten::mul/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="286,input.3">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="260" name="self.model.layers.0.mlp.gate_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="100, 72" offset="64877" size="14400" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.mlp.gate_proj.weight">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="261" name="self.model.layers.0.mlp.gate_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="262" name="__module.model.layers.0.mlp.gate_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="263" name="Constant_30351_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 100" offset="79277" size="200" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="264" name="Constant_30351" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="265" name="__module.model.layers.0.mlp.gate_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="295,input.5">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="266" name="__module.model.layers.0.mlp.act_fn/aten::silu/Swish" type="Swish" version="opset4">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="296">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="267" name="self.model.layers.0.mlp.up_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="100, 72" offset="79477" size="14400" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.mlp.up_proj.weight">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="268" name="self.model.layers.0.mlp.up_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="269" name="__module.model.layers.0.mlp.up_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="270" name="Constant_30352_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 100" offset="93877" size="200" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="271" name="Constant_30352" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="272" name="__module.model.layers.0.mlp.up_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="299">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="273" name="__module.model.layers.0.mlp/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="300,input.7">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="274" name="self.model.layers.0.mlp.down_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="72, 100" offset="94077" size="14400" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.mlp.down_proj.weight">
					<dim>72</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="275" name="self.model.layers.0.mlp.down_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>72</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>72</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="276" name="__module.model.layers.0.mlp.down_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>72</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="277" name="Constant_30353_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 72" offset="108477" size="144" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="278" name="Constant_30353" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="279" name="__module.model.layers.0.mlp.down_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="303,hidden_states.27">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="280" name="__module.model.layers.0/aten::add/Add_1" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="304,314,hidden_states.29,hidden_states.31">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="281" name="Constant_30356_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="36462" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="282" name="Constant_30356" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="283" name="Constant_30354_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="36464" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="284" name="Constant_30354" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="285" name="__module.model.layers.1.input_layernorm/aten::pow/Power" type="Power" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="315">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="286" name="Constant_18840" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="36466" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="287" name="__module.model.layers.1.input_layernorm/aten::mean/ReduceMean" type="ReduceMean" version="opset1">
			<data keep_dims="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="317,variance.5">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="288" name="Constant_30355" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="36474" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="289" name="__module.model.layers.1.input_layernorm/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="318">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="290" name="__module.model.layers.1.input_layernorm/aten::rsqrt/Sqrt" type="Sqrt" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="291" name="__module.model.layers.1.input_layernorm/aten::rsqrt/Divide" type="Divide" version="opset1">
			<data auto_broadcast="numpy" m_pythondiv="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="319">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="292" name="__module.model.layers.1.input_layernorm/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="320,321,hidden_states.33,hidden_states.35">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="293" name="__module.model.layers.1.input_layernorm/aten::mul/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="322,hidden_states.37">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="294" name="self.model.layers.1.self_attn.v_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="24, 72" offset="108621" size="3456" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.1.self_attn.v_proj.weight">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="295" name="self.model.layers.1.self_attn.v_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="296" name="__module.model.layers.1.self_attn.v_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="297" name="Constant_30358_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 24" offset="112077" size="48" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="298" name="Constant_30358" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="299" name="__module.model.layers.1.self_attn.v_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="346">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="300" name="Constant_31035" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="50602" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="301" name="__module.model.layers.1.self_attn/aten::view/Reshape" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="348">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>2</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="302" name="__module.model.layers.1.self_attn/aten::transpose/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="47022" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="303" name="__module.model.layers.1.self_attn/aten::transpose/Transpose" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>2</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="349,value_states">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="304" name="__module.model.layers.1.self_attn/aten::cat/Concat" type="Concat" version="opset1">
			<data axis="-2" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="409,410,hidden_states.43,present.1.value">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="305" name="Constant_32973_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="" offset="0" size="2" />
			<output>
				<port id="0" precision="FP16" />
			</output>
		</layer>
		<layer id="306" name="Constant_32973" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="307" name="Constant_32966" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="308" name="Constant_32968" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="309" name="Constant_32970" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="18" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="310" name="Concat_32971" type="Concat" version="opset1">
			<data axis="0" />
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="4" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="311" name="Broadcast_32974" type="Broadcast" version="opset3">
			<data mode="numpy" />
			<input>
				<port id="0" precision="FP32" />
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>0</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="312" name="ReadValue_32681" type="ReadValue" version="opset6">
			<data variable_id="past_key_values.1.keypresent.1.key" variable_type="f32" variable_shape="?,2,?,12" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>0</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="past_key_values.1.key">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="313" name="Constant_32434" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="314" name="Gather_32435" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I32">
					<dim>-1</dim>
				</port>
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="315" name="self.model.layers.1.self_attn.k_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="24, 72" offset="112125" size="3456" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.1.self_attn.k_proj.weight">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="316" name="self.model.layers.1.self_attn.k_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="317" name="__module.model.layers.1.self_attn.k_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="318" name="Constant_30359_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 24" offset="115581" size="48" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="319" name="Constant_30359" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="320" name="__module.model.layers.1.self_attn.k_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="340">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="321" name="Constant_31036" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="50602" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="322" name="__module.model.layers.1.self_attn/aten::view/Reshape_1" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>24</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="342">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>2</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="323" name="__module.model.layers.1.self_attn/aten::transpose/Constant_1" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="47022" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="324" name="__module.model.layers.1.self_attn/aten::transpose/Transpose_1" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>2</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="343,k">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="325" name="__module.model.layers.1.self_attn/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="368">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="326" name="Constant_19286" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47070" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="327" name="Constant_19288" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47078" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="328" name="Constant_19290" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47050" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="329" name="Constant_19242" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47086" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="330" name="__module.model.layers.1.self_attn/aten::slice/Slice" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="378,x2">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="331" name="__module.model.layers.1.self_attn/aten::neg/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="47094" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="332" name="__module.model.layers.1.self_attn/aten::neg/ConvertLike" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I32" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="333" name="__module.model.layers.1.self_attn/aten::neg/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="379">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="334" name="Constant_19183" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="335" name="Constant_19227" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47070" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="336" name="Constant_19229" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47050" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="337" name="Constant_19181" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47086" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="338" name="__module.model.layers.1.self_attn/aten::slice/Slice_1" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="373,x1">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="339" name="__module.model.layers.1.self_attn/aten::cat/Concat_1" type="Concat" version="opset1">
			<data axis="-1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="381">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="340" name="__module.model.layers.1.self_attn/aten::mul/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="382">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="341" name="__module.model.layers.1.self_attn/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="383,key_states">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="342" name="__module.model.layers.1.self_attn/aten::cat/Concat_2" type="Concat" version="opset1">
			<data axis="-2" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="393,394,hidden_states.39">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="343" name="Constant_30372_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 72" offset="115629" size="144" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="344" name="Constant_30372" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="345" name="self.model.layers.1.self_attn.q_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="72, 72" offset="115773" size="10368" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.1.self_attn.q_proj.weight">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="346" name="self.model.layers.1.self_attn.q_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="347" name="__module.model.layers.1.self_attn.q_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="348" name="Constant_30360_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 72" offset="126141" size="144" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="349" name="Constant_30360" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="350" name="__module.model.layers.1.self_attn.q_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="334">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="351" name="Constant_31037" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="46990" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="352" name="__module.model.layers.1.self_attn/aten::view/Reshape_2" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="336">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>6</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="353" name="__module.model.layers.1.self_attn/aten::transpose/Constant_2" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="47022" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="354" name="__module.model.layers.1.self_attn/aten::transpose/Transpose_2" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>6</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="337,q">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="355" name="__module.model.layers.1.self_attn/aten::mul/Multiply_2" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="352">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="356" name="Constant_19144" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47070" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="357" name="Constant_19146" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47078" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="358" name="Constant_19148" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47050" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="359" name="Constant_19100" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47086" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="360" name="__module.model.layers.1.self_attn/aten::slice/Slice_2" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="362,x2.5">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="361" name="__module.model.layers.1.self_attn/aten::neg/Constant_1" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="47094" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="362" name="__module.model.layers.1.self_attn/aten::neg/ConvertLike_1" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I32" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="363" name="__module.model.layers.1.self_attn/aten::neg/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="363">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="364" name="Constant_19041" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="365" name="Constant_19085" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47070" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="366" name="Constant_19087" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47050" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="367" name="Constant_19039" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="47086" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="368" name="__module.model.layers.1.self_attn/aten::slice/Slice_3" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="357,x1.5">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="369" name="__module.model.layers.1.self_attn/aten::cat/Concat_3" type="Concat" version="opset1">
			<data axis="-1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="365">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="370" name="__module.model.layers.1.self_attn/aten::mul/Multiply_3" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="366">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="371" name="__module.model.layers.1.self_attn/aten::add/Add_1" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="367,query">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="372" name="__module.model.layers.1.self_attn/aten::unsqueeze/Unsqueeze_2" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="395,396,397">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="373" name="__module.model.layers.1.self_attn/aten::expand/Broadcast" type="Broadcast" version="opset3">
			<data mode="bidirectional" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>5</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="399,hidden_states.41">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>3</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="374" name="Constant_31038" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="50650" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="375" name="__module.model.layers.1.self_attn/aten::reshape/Reshape" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>3</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="403,key">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="376" name="__module.model.layers.1.self_attn/aten::unsqueeze/Unsqueeze_3" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="411,412,413">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="377" name="__module.model.layers.1.self_attn/aten::expand/Broadcast_1" type="Broadcast" version="opset3">
			<data mode="bidirectional" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>5</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="415,hidden_states.45">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>3</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="378" name="Constant_31039" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="50650" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="379" name="__module.model.layers.1.self_attn/aten::reshape/Reshape_1" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>3</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="419,value">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="380" name="__module.model.layers.1.self_attn/aten::scaled_dot_product_attention/ScaledDotProductAttention" type="ScaledDotProductAttention" version="opset13">
			<data causal="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
				<port id="4" precision="FP32" />
			</input>
			<output>
				<port id="5" precision="FP32" names="420,attn_output.5">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="381" name="__module.model.layers.1.self_attn/aten::transpose/Constant_3" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="47022" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="382" name="__module.model.layers.1.self_attn/aten::transpose/Transpose_3" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="421">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>6</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="383" name="Constant_31040" type="Const" version="opset1">
			<data element_type="i64" shape="3" offset="54197" size="24" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="384" name="__module.model.layers.1.self_attn/aten::reshape/Reshape_2" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>6</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="I64">
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="424">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="385" name="self.model.layers.1.self_attn.o_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="72, 72" offset="126285" size="10368" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.1.self_attn.o_proj.weight">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="386" name="self.model.layers.1.self_attn.o_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="387" name="__module.model.layers.1.self_attn.o_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>72</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="388" name="Constant_30361_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 72" offset="136653" size="144" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="389" name="Constant_30361" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="390" name="__module.model.layers.1.self_attn.o_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="428,hidden_states.47">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="391" name="__module.model.layers.1/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="433,435,hidden_states.49,hidden_states.51">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="392" name="Constant_30365_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 72" offset="136797" size="144" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="393" name="Constant_30365" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="394" name="Constant_30364_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="36462" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="395" name="Constant_30364" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="396" name="Constant_30362_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="36464" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="397" name="Constant_30362" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="398" name="__module.model.layers.1.post_attention_layernorm/aten::pow/Power" type="Power" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="436">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="399" name="Constant_19828" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="36466" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="400" name="__module.model.layers.1.post_attention_layernorm/aten::mean/ReduceMean" type="ReduceMean" version="opset1">
			<data keep_dims="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="438,variance.7">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="401" name="Constant_30363" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="36474" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="402" name="__module.model.layers.1.post_attention_layernorm/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="439">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="403" name="__module.model.layers.1.post_attention_layernorm/aten::rsqrt/Sqrt" type="Sqrt" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="404" name="__module.model.layers.1.post_attention_layernorm/aten::rsqrt/Divide" type="Divide" version="opset1">
			<data auto_broadcast="numpy" m_pythondiv="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="440">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="405" name="__module.model.layers.1.post_attention_layernorm/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="441,442,hidden_states.53,hidden_states.55">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="406" name="__module.model.layers.1.post_attention_layernorm/aten::mul/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="443,input.11">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="407" name="self.model.layers.1.mlp.gate_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="100, 72" offset="136941" size="14400" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.1.mlp.gate_proj.weight">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="408" name="self.model.layers.1.mlp.gate_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="409" name="__module.model.layers.1.mlp.gate_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="410" name="Constant_30366_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 100" offset="151341" size="200" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="411" name="Constant_30366" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="412" name="__module.model.layers.1.mlp.gate_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="452,input.13">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="413" name="__module.model.layers.1.mlp.act_fn/aten::silu/Swish" type="Swish" version="opset4">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="453">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="414" name="self.model.layers.1.mlp.up_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="100, 72" offset="151541" size="14400" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.1.mlp.up_proj.weight">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="415" name="self.model.layers.1.mlp.up_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="416" name="__module.model.layers.1.mlp.up_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>100</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="417" name="Constant_30367_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 100" offset="165941" size="200" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="418" name="Constant_30367" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="419" name="__module.model.layers.1.mlp.up_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="456">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="420" name="__module.model.layers.1.mlp/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="457,input.15">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="421" name="self.model.layers.1.mlp.down_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="72, 100" offset="166141" size="14400" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.1.mlp.down_proj.weight">
					<dim>72</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="422" name="self.model.layers.1.mlp.down_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>72</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>72</dim>
					<dim>100</dim>
				</port>
			</output>
		</layer>
		<layer id="423" name="__module.model.layers.1.mlp.down_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>100</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>72</dim>
					<dim>100</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="424" name="Constant_30368_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 72" offset="180541" size="144" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="425" name="Constant_30368" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="426" name="__module.model.layers.1.mlp.down_proj/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="460,hidden_states.57">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="427" name="__module.model.layers.1/aten::add/Add_1" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="461,467,hidden_states.59,hidden_states.61">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="428" name="Constant_30371_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="36462" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="429" name="Constant_30371" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="430" name="Constant_30369_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="36464" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="431" name="Constant_30369" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="432" name="__module.model.norm/aten::pow/Power" type="Power" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="468">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="433" name="Constant_19914" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="36466" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="434" name="__module.model.norm/aten::mean/ReduceMean" type="ReduceMean" version="opset1">
			<data keep_dims="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="470,variance">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="435" name="Constant_30370" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="36474" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="436" name="__module.model.norm/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="471">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="437" name="__module.model.norm/aten::rsqrt/Sqrt" type="Sqrt" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="438" name="__module.model.norm/aten::rsqrt/Divide" type="Divide" version="opset1">
			<data auto_broadcast="numpy" m_pythondiv="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="472">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="439" name="__module.model.norm/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="473,474,hidden_states.63,hidden_states.65">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="440" name="__module.model.norm/aten::mul/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="23,28,33,475,hidden_states,input">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="441" name="self.lm_head.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="251, 72" offset="180685" size="36144" />
			<output>
				<port id="0" precision="FP16" names="self.lm_head.weight">
					<dim>251</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="442" name="self.lm_head.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>251</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>251</dim>
					<dim>72</dim>
				</port>
			</output>
		</layer>
		<layer id="443" name="__module.lm_head/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>72</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>251</dim>
					<dim>72</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="logits">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>251</dim>
				</port>
			</output>
		</layer>
		<layer id="444" name="Assign_32678" type="Assign" version="opset6">
			<data variable_id="past_key_values.0.keypresent.0.key" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="445" name="Assign_32680" type="Assign" version="opset6">
			<data variable_id="past_key_values.0.valuepresent.0.value" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="446" name="Assign_32682" type="Assign" version="opset6">
			<data variable_id="past_key_values.1.keypresent.1.key" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="447" name="Assign_32684" type="Assign" version="opset6">
			<data variable_id="past_key_values.1.valuepresent.1.value" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="448" name="Result_20113" type="Result" version="opset1" output_names="logits">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>251</dim>
				</port>
			</input>
		</layer>
	</layers>
	<edges>
		<edge from-layer="0" from-port="0" to-layer="6" to-port="0" />
		<edge from-layer="0" from-port="0" to-layer="22" to-port="0" />
		<edge from-layer="1" from-port="0" to-layer="192" to-port="0" />
		<edge from-layer="2" from-port="0" to-layer="53" to-port="0" />
		<edge from-layer="3" from-port="0" to-layer="152" to-port="1" />
		<edge from-layer="3" from-port="0" to-layer="314" to-port="1" />
		<edge from-layer="3" from-port="0" to-layer="89" to-port="1" />
		<edge from-layer="3" from-port="0" to-layer="17" to-port="1" />
		<edge from-layer="4" from-port="0" to-layer="5" to-port="0" />
		<edge from-layer="5" from-port="1" to-layer="14" to-port="0" />
		<edge from-layer="6" from-port="1" to-layer="9" to-port="0" />
		<edge from-layer="7" from-port="0" to-layer="9" to-port="1" />
		<edge from-layer="8" from-port="0" to-layer="9" to-port="2" />
		<edge from-layer="9" from-port="3" to-layer="85" to-port="0" />
		<edge from-layer="9" from-port="3" to-layer="310" to-port="0" />
		<edge from-layer="9" from-port="3" to-layer="148" to-port="0" />
		<edge from-layer="9" from-port="3" to-layer="13" to-port="0" />
		<edge from-layer="10" from-port="0" to-layer="13" to-port="1" />
		<edge from-layer="11" from-port="0" to-layer="13" to-port="2" />
		<edge from-layer="12" from-port="0" to-layer="13" to-port="3" />
		<edge from-layer="13" from-port="4" to-layer="14" to-port="1" />
		<edge from-layer="14" from-port="2" to-layer="15" to-port="0" />
		<edge from-layer="15" from-port="1" to-layer="17" to-port="0" />
		<edge from-layer="16" from-port="0" to-layer="17" to-port="2" />
		<edge from-layer="17" from-port="3" to-layer="304" to-port="0" />
		<edge from-layer="18" from-port="0" to-layer="19" to-port="0" />
		<edge from-layer="19" from-port="1" to-layer="293" to-port="0" />
		<edge from-layer="20" from-port="0" to-layer="21" to-port="0" />
		<edge from-layer="21" from-port="1" to-layer="24" to-port="0" />
		<edge from-layer="22" from-port="1" to-layer="24" to-port="1" />
		<edge from-layer="23" from-port="0" to-layer="24" to-port="2" />
		<edge from-layer="24" from-port="3" to-layer="244" to-port="0" />
		<edge from-layer="24" from-port="3" to-layer="38" to-port="0" />
		<edge from-layer="24" from-port="3" to-layer="31" to-port="0" />
		<edge from-layer="25" from-port="0" to-layer="26" to-port="0" />
		<edge from-layer="26" from-port="1" to-layer="39" to-port="0" />
		<edge from-layer="27" from-port="0" to-layer="28" to-port="0" />
		<edge from-layer="28" from-port="1" to-layer="37" to-port="0" />
		<edge from-layer="29" from-port="0" to-layer="30" to-port="0" />
		<edge from-layer="30" from-port="1" to-layer="31" to-port="1" />
		<edge from-layer="31" from-port="2" to-layer="33" to-port="0" />
		<edge from-layer="32" from-port="0" to-layer="33" to-port="1" />
		<edge from-layer="33" from-port="2" to-layer="35" to-port="0" />
		<edge from-layer="34" from-port="0" to-layer="35" to-port="1" />
		<edge from-layer="35" from-port="2" to-layer="36" to-port="0" />
		<edge from-layer="36" from-port="1" to-layer="37" to-port="1" />
		<edge from-layer="37" from-port="2" to-layer="38" to-port="1" />
		<edge from-layer="38" from-port="2" to-layer="39" to-port="1" />
		<edge from-layer="39" from-port="2" to-layer="131" to-port="0" />
		<edge from-layer="39" from-port="2" to-layer="155" to-port="0" />
		<edge from-layer="39" from-port="2" to-layer="42" to-port="0" />
		<edge from-layer="39" from-port="2" to-layer="92" to-port="0" />
		<edge from-layer="40" from-port="0" to-layer="41" to-port="0" />
		<edge from-layer="41" from-port="1" to-layer="42" to-port="1" />
		<edge from-layer="42" from-port="2" to-layer="45" to-port="0" />
		<edge from-layer="43" from-port="0" to-layer="44" to-port="0" />
		<edge from-layer="44" from-port="1" to-layer="45" to-port="1" />
		<edge from-layer="45" from-port="2" to-layer="47" to-port="0" />
		<edge from-layer="46" from-port="0" to-layer="47" to-port="1" />
		<edge from-layer="47" from-port="2" to-layer="49" to-port="0" />
		<edge from-layer="48" from-port="0" to-layer="49" to-port="1" />
		<edge from-layer="49" from-port="2" to-layer="61" to-port="0" />
		<edge from-layer="49" from-port="2" to-layer="66" to-port="0" />
		<edge from-layer="49" from-port="2" to-layer="74" to-port="0" />
		<edge from-layer="50" from-port="0" to-layer="51" to-port="0" />
		<edge from-layer="51" from-port="1" to-layer="55" to-port="0" />
		<edge from-layer="52" from-port="0" to-layer="175" to-port="1" />
		<edge from-layer="52" from-port="0" to-layer="53" to-port="1" />
		<edge from-layer="52" from-port="0" to-layer="206" to-port="1" />
		<edge from-layer="52" from-port="0" to-layer="187" to-port="1" />
		<edge from-layer="52" from-port="0" to-layer="77" to-port="1" />
		<edge from-layer="52" from-port="0" to-layer="60" to-port="1" />
		<edge from-layer="53" from-port="2" to-layer="54" to-port="0" />
		<edge from-layer="54" from-port="1" to-layer="55" to-port="1" />
		<edge from-layer="55" from-port="2" to-layer="57" to-port="0" />
		<edge from-layer="56" from-port="0" to-layer="57" to-port="1" />
		<edge from-layer="57" from-port="2" to-layer="58" to-port="0" />
		<edge from-layer="57" from-port="2" to-layer="58" to-port="1" />
		<edge from-layer="58" from-port="2" to-layer="76" to-port="0" />
		<edge from-layer="58" from-port="2" to-layer="59" to-port="0" />
		<edge from-layer="59" from-port="1" to-layer="60" to-port="0" />
		<edge from-layer="60" from-port="2" to-layer="61" to-port="1" />
		<edge from-layer="60" from-port="2" to-layer="100" to-port="1" />
		<edge from-layer="60" from-port="2" to-layer="355" to-port="1" />
		<edge from-layer="60" from-port="2" to-layer="325" to-port="1" />
		<edge from-layer="61" from-port="2" to-layer="79" to-port="0" />
		<edge from-layer="62" from-port="0" to-layer="66" to-port="1" />
		<edge from-layer="63" from-port="0" to-layer="66" to-port="2" />
		<edge from-layer="64" from-port="0" to-layer="66" to-port="3" />
		<edge from-layer="65" from-port="0" to-layer="66" to-port="4" />
		<edge from-layer="66" from-port="5" to-layer="69" to-port="0" />
		<edge from-layer="67" from-port="0" to-layer="68" to-port="0" />
		<edge from-layer="68" from-port="1" to-layer="69" to-port="1" />
		<edge from-layer="69" from-port="2" to-layer="75" to-port="0" />
		<edge from-layer="70" from-port="0" to-layer="74" to-port="1" />
		<edge from-layer="71" from-port="0" to-layer="74" to-port="2" />
		<edge from-layer="72" from-port="0" to-layer="74" to-port="3" />
		<edge from-layer="73" from-port="0" to-layer="74" to-port="4" />
		<edge from-layer="74" from-port="5" to-layer="75" to-port="1" />
		<edge from-layer="75" from-port="2" to-layer="78" to-port="0" />
		<edge from-layer="76" from-port="1" to-layer="77" to-port="0" />
		<edge from-layer="77" from-port="2" to-layer="340" to-port="1" />
		<edge from-layer="77" from-port="2" to-layer="370" to-port="1" />
		<edge from-layer="77" from-port="2" to-layer="115" to-port="1" />
		<edge from-layer="77" from-port="2" to-layer="78" to-port="1" />
		<edge from-layer="78" from-port="2" to-layer="79" to-port="1" />
		<edge from-layer="79" from-port="2" to-layer="233" to-port="0" />
		<edge from-layer="80" from-port="0" to-layer="81" to-port="0" />
		<edge from-layer="81" from-port="1" to-layer="86" to-port="0" />
		<edge from-layer="82" from-port="0" to-layer="85" to-port="1" />
		<edge from-layer="83" from-port="0" to-layer="85" to-port="2" />
		<edge from-layer="84" from-port="0" to-layer="85" to-port="3" />
		<edge from-layer="85" from-port="4" to-layer="86" to-port="1" />
		<edge from-layer="86" from-port="2" to-layer="87" to-port="0" />
		<edge from-layer="87" from-port="1" to-layer="89" to-port="0" />
		<edge from-layer="88" from-port="0" to-layer="89" to-port="2" />
		<edge from-layer="89" from-port="3" to-layer="117" to-port="0" />
		<edge from-layer="89" from-port="3" to-layer="125" to-port="0" />
		<edge from-layer="90" from-port="0" to-layer="91" to-port="0" />
		<edge from-layer="91" from-port="1" to-layer="92" to-port="1" />
		<edge from-layer="92" from-port="2" to-layer="95" to-port="0" />
		<edge from-layer="93" from-port="0" to-layer="94" to-port="0" />
		<edge from-layer="94" from-port="1" to-layer="95" to-port="1" />
		<edge from-layer="95" from-port="2" to-layer="97" to-port="0" />
		<edge from-layer="96" from-port="0" to-layer="97" to-port="1" />
		<edge from-layer="97" from-port="2" to-layer="99" to-port="0" />
		<edge from-layer="98" from-port="0" to-layer="99" to-port="1" />
		<edge from-layer="99" from-port="2" to-layer="100" to-port="0" />
		<edge from-layer="99" from-port="2" to-layer="105" to-port="0" />
		<edge from-layer="99" from-port="2" to-layer="113" to-port="0" />
		<edge from-layer="100" from-port="2" to-layer="116" to-port="0" />
		<edge from-layer="101" from-port="0" to-layer="105" to-port="1" />
		<edge from-layer="102" from-port="0" to-layer="105" to-port="2" />
		<edge from-layer="103" from-port="0" to-layer="105" to-port="3" />
		<edge from-layer="104" from-port="0" to-layer="105" to-port="4" />
		<edge from-layer="105" from-port="5" to-layer="108" to-port="0" />
		<edge from-layer="106" from-port="0" to-layer="107" to-port="0" />
		<edge from-layer="107" from-port="1" to-layer="108" to-port="1" />
		<edge from-layer="108" from-port="2" to-layer="114" to-port="0" />
		<edge from-layer="109" from-port="0" to-layer="113" to-port="1" />
		<edge from-layer="110" from-port="0" to-layer="113" to-port="2" />
		<edge from-layer="111" from-port="0" to-layer="113" to-port="3" />
		<edge from-layer="112" from-port="0" to-layer="113" to-port="4" />
		<edge from-layer="113" from-port="5" to-layer="114" to-port="1" />
		<edge from-layer="114" from-port="2" to-layer="115" to-port="0" />
		<edge from-layer="115" from-port="2" to-layer="116" to-port="1" />
		<edge from-layer="116" from-port="2" to-layer="117" to-port="1" />
		<edge from-layer="117" from-port="2" to-layer="120" to-port="0" />
		<edge from-layer="117" from-port="2" to-layer="444" to-port="0" />
		<edge from-layer="117" from-port="2" to-layer="119" to-port="0" />
		<edge from-layer="118" from-port="0" to-layer="176" to-port="1" />
		<edge from-layer="118" from-port="0" to-layer="372" to-port="1" />
		<edge from-layer="118" from-port="0" to-layer="376" to-port="1" />
		<edge from-layer="118" from-port="0" to-layer="164" to-port="1" />
		<edge from-layer="118" from-port="0" to-layer="119" to-port="1" />
		<edge from-layer="118" from-port="0" to-layer="207" to-port="1" />
		<edge from-layer="119" from-port="2" to-layer="140" to-port="0" />
		<edge from-layer="120" from-port="1" to-layer="123" to-port="0" />
		<edge from-layer="121" from-port="0" to-layer="123" to-port="1" />
		<edge from-layer="122" from-port="0" to-layer="123" to-port="2" />
		<edge from-layer="123" from-port="3" to-layer="139" to-port="0" />
		<edge from-layer="124" from-port="0" to-layer="139" to-port="1" />
		<edge from-layer="125" from-port="1" to-layer="128" to-port="0" />
		<edge from-layer="126" from-port="0" to-layer="128" to-port="1" />
		<edge from-layer="127" from-port="0" to-layer="128" to-port="2" />
		<edge from-layer="128" from-port="3" to-layer="170" to-port="0" />
		<edge from-layer="128" from-port="3" to-layer="183" to-port="0" />
		<edge from-layer="128" from-port="3" to-layer="130" to-port="0" />
		<edge from-layer="129" from-port="0" to-layer="130" to-port="1" />
		<edge from-layer="130" from-port="2" to-layer="137" to-port="0" />
		<edge from-layer="131" from-port="1" to-layer="134" to-port="0" />
		<edge from-layer="131" from-port="1" to-layer="203" to-port="0" />
		<edge from-layer="132" from-port="0" to-layer="134" to-port="1" />
		<edge from-layer="133" from-port="0" to-layer="134" to-port="2" />
		<edge from-layer="134" from-port="3" to-layer="170" to-port="1" />
		<edge from-layer="134" from-port="3" to-layer="136" to-port="0" />
		<edge from-layer="135" from-port="0" to-layer="136" to-port="1" />
		<edge from-layer="136" from-port="2" to-layer="179" to-port="0" />
		<edge from-layer="136" from-port="2" to-layer="137" to-port="1" />
		<edge from-layer="136" from-port="2" to-layer="225" to-port="2" />
		<edge from-layer="137" from-port="2" to-layer="139" to-port="2" />
		<edge from-layer="138" from-port="0" to-layer="139" to-port="3" />
		<edge from-layer="139" from-port="4" to-layer="377" to-port="1" />
		<edge from-layer="139" from-port="4" to-layer="165" to-port="1" />
		<edge from-layer="139" from-port="4" to-layer="373" to-port="1" />
		<edge from-layer="139" from-port="4" to-layer="140" to-port="1" />
		<edge from-layer="140" from-port="2" to-layer="142" to-port="0" />
		<edge from-layer="141" from-port="0" to-layer="142" to-port="1" />
		<edge from-layer="142" from-port="2" to-layer="233" to-port="1" />
		<edge from-layer="143" from-port="0" to-layer="144" to-port="0" />
		<edge from-layer="144" from-port="1" to-layer="149" to-port="0" />
		<edge from-layer="145" from-port="0" to-layer="148" to-port="1" />
		<edge from-layer="146" from-port="0" to-layer="148" to-port="2" />
		<edge from-layer="147" from-port="0" to-layer="148" to-port="3" />
		<edge from-layer="148" from-port="4" to-layer="149" to-port="1" />
		<edge from-layer="149" from-port="2" to-layer="150" to-port="0" />
		<edge from-layer="150" from-port="1" to-layer="152" to-port="0" />
		<edge from-layer="151" from-port="0" to-layer="152" to-port="2" />
		<edge from-layer="152" from-port="3" to-layer="163" to-port="0" />
		<edge from-layer="153" from-port="0" to-layer="154" to-port="0" />
		<edge from-layer="154" from-port="1" to-layer="155" to-port="1" />
		<edge from-layer="155" from-port="2" to-layer="158" to-port="0" />
		<edge from-layer="156" from-port="0" to-layer="157" to-port="0" />
		<edge from-layer="157" from-port="1" to-layer="158" to-port="1" />
		<edge from-layer="158" from-port="2" to-layer="160" to-port="0" />
		<edge from-layer="159" from-port="0" to-layer="160" to-port="1" />
		<edge from-layer="160" from-port="2" to-layer="162" to-port="0" />
		<edge from-layer="161" from-port="0" to-layer="162" to-port="1" />
		<edge from-layer="162" from-port="2" to-layer="163" to-port="1" />
		<edge from-layer="163" from-port="2" to-layer="164" to-port="0" />
		<edge from-layer="163" from-port="2" to-layer="445" to-port="0" />
		<edge from-layer="164" from-port="2" to-layer="165" to-port="0" />
		<edge from-layer="165" from-port="2" to-layer="167" to-port="0" />
		<edge from-layer="166" from-port="0" to-layer="167" to-port="1" />
		<edge from-layer="167" from-port="2" to-layer="233" to-port="2" />
		<edge from-layer="168" from-port="0" to-layer="191" to-port="0" />
		<edge from-layer="169" from-port="0" to-layer="172" to-port="0" />
		<edge from-layer="170" from-port="2" to-layer="183" to-port="1" />
		<edge from-layer="170" from-port="2" to-layer="172" to-port="1" />
		<edge from-layer="170" from-port="2" to-layer="224" to-port="0" />
		<edge from-layer="171" from-port="0" to-layer="172" to-port="2" />
		<edge from-layer="172" from-port="3" to-layer="174" to-port="0" />
		<edge from-layer="173" from-port="0" to-layer="174" to-port="1" />
		<edge from-layer="173" from-port="0" to-layer="184" to-port="1" />
		<edge from-layer="173" from-port="0" to-layer="186" to-port="1" />
		<edge from-layer="173" from-port="0" to-layer="184" to-port="2" />
		<edge from-layer="174" from-port="2" to-layer="175" to-port="0" />
		<edge from-layer="175" from-port="2" to-layer="176" to-port="0" />
		<edge from-layer="176" from-port="2" to-layer="190" to-port="0" />
		<edge from-layer="176" from-port="2" to-layer="199" to-port="0" />
		<edge from-layer="177" from-port="0" to-layer="181" to-port="0" />
		<edge from-layer="178" from-port="0" to-layer="179" to-port="1" />
		<edge from-layer="179" from-port="2" to-layer="181" to-port="1" />
		<edge from-layer="180" from-port="0" to-layer="181" to-port="2" />
		<edge from-layer="181" from-port="3" to-layer="185" to-port="0" />
		<edge from-layer="182" from-port="0" to-layer="183" to-port="2" />
		<edge from-layer="183" from-port="3" to-layer="184" to-port="0" />
		<edge from-layer="184" from-port="3" to-layer="185" to-port="1" />
		<edge from-layer="185" from-port="2" to-layer="186" to-port="0" />
		<edge from-layer="186" from-port="2" to-layer="187" to-port="0" />
		<edge from-layer="187" from-port="2" to-layer="189" to-port="0" />
		<edge from-layer="188" from-port="0" to-layer="208" to-port="1" />
		<edge from-layer="188" from-port="0" to-layer="189" to-port="1" />
		<edge from-layer="189" from-port="2" to-layer="190" to-port="1" />
		<edge from-layer="190" from-port="2" to-layer="191" to-port="1" />
		<edge from-layer="191" from-port="2" to-layer="219" to-port="0" />
		<edge from-layer="192" from-port="1" to-layer="193" to-port="0" />
		<edge from-layer="192" from-port="1" to-layer="198" to-port="0" />
		<edge from-layer="193" from-port="1" to-layer="211" to-port="0" />
		<edge from-layer="193" from-port="1" to-layer="195" to-port="0" />
		<edge from-layer="194" from-port="0" to-layer="195" to-port="1" />
		<edge from-layer="195" from-port="2" to-layer="197" to-port="0" />
		<edge from-layer="196" from-port="0" to-layer="197" to-port="1" />
		<edge from-layer="197" from-port="2" to-layer="198" to-port="1" />
		<edge from-layer="198" from-port="2" to-layer="214" to-port="0" />
		<edge from-layer="199" from-port="1" to-layer="213" to-port="0" />
		<edge from-layer="200" from-port="0" to-layer="205" to-port="0" />
		<edge from-layer="201" from-port="0" to-layer="203" to-port="1" />
		<edge from-layer="202" from-port="0" to-layer="203" to-port="2" />
		<edge from-layer="203" from-port="3" to-layer="221" to-port="0" />
		<edge from-layer="203" from-port="3" to-layer="205" to-port="1" />
		<edge from-layer="204" from-port="0" to-layer="205" to-port="2" />
		<edge from-layer="205" from-port="3" to-layer="206" to-port="0" />
		<edge from-layer="206" from-port="2" to-layer="207" to-port="0" />
		<edge from-layer="207" from-port="2" to-layer="208" to-port="0" />
		<edge from-layer="208" from-port="2" to-layer="209" to-port="0" />
		<edge from-layer="209" from-port="1" to-layer="212" to-port="0" />
		<edge from-layer="210" from-port="0" to-layer="214" to-port="2" />
		<edge from-layer="210" from-port="0" to-layer="211" to-port="1" />
		<edge from-layer="211" from-port="3" to-layer="212" to-port="1" />
		<edge from-layer="212" from-port="2" to-layer="213" to-port="1" />
		<edge from-layer="213" from-port="2" to-layer="217" to-port="0" />
		<edge from-layer="213" from-port="2" to-layer="214" to-port="1" />
		<edge from-layer="214" from-port="3" to-layer="216" to-port="0" />
		<edge from-layer="215" from-port="0" to-layer="216" to-port="1" />
		<edge from-layer="216" from-port="2" to-layer="218" to-port="0" />
		<edge from-layer="217" from-port="1" to-layer="218" to-port="1" />
		<edge from-layer="218" from-port="2" to-layer="219" to-port="1" />
		<edge from-layer="219" from-port="2" to-layer="226" to-port="0" />
		<edge from-layer="220" from-port="0" to-layer="221" to-port="1" />
		<edge from-layer="221" from-port="2" to-layer="225" to-port="0" />
		<edge from-layer="222" from-port="0" to-layer="225" to-port="1" />
		<edge from-layer="223" from-port="0" to-layer="224" to-port="1" />
		<edge from-layer="224" from-port="2" to-layer="225" to-port="3" />
		<edge from-layer="225" from-port="4" to-layer="226" to-port="1" />
		<edge from-layer="226" from-port="2" to-layer="231" to-port="0" />
		<edge from-layer="227" from-port="0" to-layer="228" to-port="0" />
		<edge from-layer="228" from-port="1" to-layer="231" to-port="1" />
		<edge from-layer="229" from-port="0" to-layer="230" to-port="0" />
		<edge from-layer="230" from-port="1" to-layer="231" to-port="2" />
		<edge from-layer="231" from-port="3" to-layer="233" to-port="3" />
		<edge from-layer="231" from-port="3" to-layer="380" to-port="3" />
		<edge from-layer="232" from-port="0" to-layer="233" to-port="4" />
		<edge from-layer="232" from-port="0" to-layer="380" to-port="4" />
		<edge from-layer="233" from-port="5" to-layer="235" to-port="0" />
		<edge from-layer="234" from-port="0" to-layer="235" to-port="1" />
		<edge from-layer="235" from-port="2" to-layer="237" to-port="0" />
		<edge from-layer="236" from-port="0" to-layer="237" to-port="1" />
		<edge from-layer="237" from-port="2" to-layer="240" to-port="0" />
		<edge from-layer="238" from-port="0" to-layer="239" to-port="0" />
		<edge from-layer="239" from-port="1" to-layer="240" to-port="1" />
		<edge from-layer="240" from-port="2" to-layer="243" to-port="0" />
		<edge from-layer="241" from-port="0" to-layer="242" to-port="0" />
		<edge from-layer="242" from-port="1" to-layer="243" to-port="1" />
		<edge from-layer="243" from-port="2" to-layer="244" to-port="1" />
		<edge from-layer="244" from-port="2" to-layer="280" to-port="0" />
		<edge from-layer="244" from-port="2" to-layer="258" to-port="0" />
		<edge from-layer="244" from-port="2" to-layer="251" to-port="0" />
		<edge from-layer="245" from-port="0" to-layer="246" to-port="0" />
		<edge from-layer="246" from-port="1" to-layer="259" to-port="0" />
		<edge from-layer="247" from-port="0" to-layer="248" to-port="0" />
		<edge from-layer="248" from-port="1" to-layer="257" to-port="0" />
		<edge from-layer="249" from-port="0" to-layer="250" to-port="0" />
		<edge from-layer="250" from-port="1" to-layer="251" to-port="1" />
		<edge from-layer="251" from-port="2" to-layer="253" to-port="0" />
		<edge from-layer="252" from-port="0" to-layer="253" to-port="1" />
		<edge from-layer="253" from-port="2" to-layer="255" to-port="0" />
		<edge from-layer="254" from-port="0" to-layer="255" to-port="1" />
		<edge from-layer="255" from-port="2" to-layer="256" to-port="0" />
		<edge from-layer="256" from-port="1" to-layer="257" to-port="1" />
		<edge from-layer="257" from-port="2" to-layer="258" to-port="1" />
		<edge from-layer="258" from-port="2" to-layer="259" to-port="1" />
		<edge from-layer="259" from-port="2" to-layer="262" to-port="0" />
		<edge from-layer="259" from-port="2" to-layer="269" to-port="0" />
		<edge from-layer="260" from-port="0" to-layer="261" to-port="0" />
		<edge from-layer="261" from-port="1" to-layer="262" to-port="1" />
		<edge from-layer="262" from-port="2" to-layer="265" to-port="0" />
		<edge from-layer="263" from-port="0" to-layer="264" to-port="0" />
		<edge from-layer="264" from-port="1" to-layer="265" to-port="1" />
		<edge from-layer="265" from-port="2" to-layer="266" to-port="0" />
		<edge from-layer="266" from-port="1" to-layer="273" to-port="0" />
		<edge from-layer="267" from-port="0" to-layer="268" to-port="0" />
		<edge from-layer="268" from-port="1" to-layer="269" to-port="1" />
		<edge from-layer="269" from-port="2" to-layer="272" to-port="0" />
		<edge from-layer="270" from-port="0" to-layer="271" to-port="0" />
		<edge from-layer="271" from-port="1" to-layer="272" to-port="1" />
		<edge from-layer="272" from-port="2" to-layer="273" to-port="1" />
		<edge from-layer="273" from-port="2" to-layer="276" to-port="0" />
		<edge from-layer="274" from-port="0" to-layer="275" to-port="0" />
		<edge from-layer="275" from-port="1" to-layer="276" to-port="1" />
		<edge from-layer="276" from-port="2" to-layer="279" to-port="0" />
		<edge from-layer="277" from-port="0" to-layer="278" to-port="0" />
		<edge from-layer="278" from-port="1" to-layer="279" to-port="1" />
		<edge from-layer="279" from-port="2" to-layer="280" to-port="1" />
		<edge from-layer="280" from-port="2" to-layer="285" to-port="0" />
		<edge from-layer="280" from-port="2" to-layer="391" to-port="0" />
		<edge from-layer="280" from-port="2" to-layer="292" to-port="0" />
		<edge from-layer="281" from-port="0" to-layer="282" to-port="0" />
		<edge from-layer="282" from-port="1" to-layer="291" to-port="0" />
		<edge from-layer="283" from-port="0" to-layer="284" to-port="0" />
		<edge from-layer="284" from-port="1" to-layer="285" to-port="1" />
		<edge from-layer="285" from-port="2" to-layer="287" to-port="0" />
		<edge from-layer="286" from-port="0" to-layer="287" to-port="1" />
		<edge from-layer="287" from-port="2" to-layer="289" to-port="0" />
		<edge from-layer="288" from-port="0" to-layer="289" to-port="1" />
		<edge from-layer="289" from-port="2" to-layer="290" to-port="0" />
		<edge from-layer="290" from-port="1" to-layer="291" to-port="1" />
		<edge from-layer="291" from-port="2" to-layer="292" to-port="1" />
		<edge from-layer="292" from-port="2" to-layer="293" to-port="1" />
		<edge from-layer="293" from-port="2" to-layer="317" to-port="0" />
		<edge from-layer="293" from-port="2" to-layer="347" to-port="0" />
		<edge from-layer="293" from-port="2" to-layer="296" to-port="0" />
		<edge from-layer="294" from-port="0" to-layer="295" to-port="0" />
		<edge from-layer="295" from-port="1" to-layer="296" to-port="1" />
		<edge from-layer="296" from-port="2" to-layer="299" to-port="0" />
		<edge from-layer="297" from-port="0" to-layer="298" to-port="0" />
		<edge from-layer="298" from-port="1" to-layer="299" to-port="1" />
		<edge from-layer="299" from-port="2" to-layer="301" to-port="0" />
		<edge from-layer="300" from-port="0" to-layer="301" to-port="1" />
		<edge from-layer="301" from-port="2" to-layer="303" to-port="0" />
		<edge from-layer="302" from-port="0" to-layer="303" to-port="1" />
		<edge from-layer="303" from-port="2" to-layer="304" to-port="1" />
		<edge from-layer="304" from-port="2" to-layer="447" to-port="0" />
		<edge from-layer="304" from-port="2" to-layer="376" to-port="0" />
		<edge from-layer="305" from-port="0" to-layer="306" to-port="0" />
		<edge from-layer="306" from-port="1" to-layer="311" to-port="0" />
		<edge from-layer="307" from-port="0" to-layer="310" to-port="1" />
		<edge from-layer="308" from-port="0" to-layer="310" to-port="2" />
		<edge from-layer="309" from-port="0" to-layer="310" to-port="3" />
		<edge from-layer="310" from-port="4" to-layer="311" to-port="1" />
		<edge from-layer="311" from-port="2" to-layer="312" to-port="0" />
		<edge from-layer="312" from-port="1" to-layer="314" to-port="0" />
		<edge from-layer="313" from-port="0" to-layer="314" to-port="2" />
		<edge from-layer="314" from-port="3" to-layer="342" to-port="0" />
		<edge from-layer="315" from-port="0" to-layer="316" to-port="0" />
		<edge from-layer="316" from-port="1" to-layer="317" to-port="1" />
		<edge from-layer="317" from-port="2" to-layer="320" to-port="0" />
		<edge from-layer="318" from-port="0" to-layer="319" to-port="0" />
		<edge from-layer="319" from-port="1" to-layer="320" to-port="1" />
		<edge from-layer="320" from-port="2" to-layer="322" to-port="0" />
		<edge from-layer="321" from-port="0" to-layer="322" to-port="1" />
		<edge from-layer="322" from-port="2" to-layer="324" to-port="0" />
		<edge from-layer="323" from-port="0" to-layer="324" to-port="1" />
		<edge from-layer="324" from-port="2" to-layer="338" to-port="0" />
		<edge from-layer="324" from-port="2" to-layer="325" to-port="0" />
		<edge from-layer="324" from-port="2" to-layer="330" to-port="0" />
		<edge from-layer="325" from-port="2" to-layer="341" to-port="0" />
		<edge from-layer="326" from-port="0" to-layer="330" to-port="1" />
		<edge from-layer="327" from-port="0" to-layer="330" to-port="2" />
		<edge from-layer="328" from-port="0" to-layer="330" to-port="3" />
		<edge from-layer="329" from-port="0" to-layer="330" to-port="4" />
		<edge from-layer="330" from-port="5" to-layer="333" to-port="0" />
		<edge from-layer="331" from-port="0" to-layer="332" to-port="0" />
		<edge from-layer="332" from-port="1" to-layer="333" to-port="1" />
		<edge from-layer="333" from-port="2" to-layer="339" to-port="0" />
		<edge from-layer="334" from-port="0" to-layer="338" to-port="1" />
		<edge from-layer="335" from-port="0" to-layer="338" to-port="2" />
		<edge from-layer="336" from-port="0" to-layer="338" to-port="3" />
		<edge from-layer="337" from-port="0" to-layer="338" to-port="4" />
		<edge from-layer="338" from-port="5" to-layer="339" to-port="1" />
		<edge from-layer="339" from-port="2" to-layer="340" to-port="0" />
		<edge from-layer="340" from-port="2" to-layer="341" to-port="1" />
		<edge from-layer="341" from-port="2" to-layer="342" to-port="1" />
		<edge from-layer="342" from-port="2" to-layer="446" to-port="0" />
		<edge from-layer="342" from-port="2" to-layer="372" to-port="0" />
		<edge from-layer="343" from-port="0" to-layer="344" to-port="0" />
		<edge from-layer="344" from-port="1" to-layer="440" to-port="0" />
		<edge from-layer="345" from-port="0" to-layer="346" to-port="0" />
		<edge from-layer="346" from-port="1" to-layer="347" to-port="1" />
		<edge from-layer="347" from-port="2" to-layer="350" to-port="0" />
		<edge from-layer="348" from-port="0" to-layer="349" to-port="0" />
		<edge from-layer="349" from-port="1" to-layer="350" to-port="1" />
		<edge from-layer="350" from-port="2" to-layer="352" to-port="0" />
		<edge from-layer="351" from-port="0" to-layer="352" to-port="1" />
		<edge from-layer="352" from-port="2" to-layer="354" to-port="0" />
		<edge from-layer="353" from-port="0" to-layer="354" to-port="1" />
		<edge from-layer="354" from-port="2" to-layer="368" to-port="0" />
		<edge from-layer="354" from-port="2" to-layer="360" to-port="0" />
		<edge from-layer="354" from-port="2" to-layer="355" to-port="0" />
		<edge from-layer="355" from-port="2" to-layer="371" to-port="0" />
		<edge from-layer="356" from-port="0" to-layer="360" to-port="1" />
		<edge from-layer="357" from-port="0" to-layer="360" to-port="2" />
		<edge from-layer="358" from-port="0" to-layer="360" to-port="3" />
		<edge from-layer="359" from-port="0" to-layer="360" to-port="4" />
		<edge from-layer="360" from-port="5" to-layer="363" to-port="0" />
		<edge from-layer="361" from-port="0" to-layer="362" to-port="0" />
		<edge from-layer="362" from-port="1" to-layer="363" to-port="1" />
		<edge from-layer="363" from-port="2" to-layer="369" to-port="0" />
		<edge from-layer="364" from-port="0" to-layer="368" to-port="1" />
		<edge from-layer="365" from-port="0" to-layer="368" to-port="2" />
		<edge from-layer="366" from-port="0" to-layer="368" to-port="3" />
		<edge from-layer="367" from-port="0" to-layer="368" to-port="4" />
		<edge from-layer="368" from-port="5" to-layer="369" to-port="1" />
		<edge from-layer="369" from-port="2" to-layer="370" to-port="0" />
		<edge from-layer="370" from-port="2" to-layer="371" to-port="1" />
		<edge from-layer="371" from-port="2" to-layer="380" to-port="0" />
		<edge from-layer="372" from-port="2" to-layer="373" to-port="0" />
		<edge from-layer="373" from-port="2" to-layer="375" to-port="0" />
		<edge from-layer="374" from-port="0" to-layer="375" to-port="1" />
		<edge from-layer="375" from-port="2" to-layer="380" to-port="1" />
		<edge from-layer="376" from-port="2" to-layer="377" to-port="0" />
		<edge from-layer="377" from-port="2" to-layer="379" to-port="0" />
		<edge from-layer="378" from-port="0" to-layer="379" to-port="1" />
		<edge from-layer="379" from-port="2" to-layer="380" to-port="2" />
		<edge from-layer="380" from-port="5" to-layer="382" to-port="0" />
		<edge from-layer="381" from-port="0" to-layer="382" to-port="1" />
		<edge from-layer="382" from-port="2" to-layer="384" to-port="0" />
		<edge from-layer="383" from-port="0" to-layer="384" to-port="1" />
		<edge from-layer="384" from-port="2" to-layer="387" to-port="0" />
		<edge from-layer="385" from-port="0" to-layer="386" to-port="0" />
		<edge from-layer="386" from-port="1" to-layer="387" to-port="1" />
		<edge from-layer="387" from-port="2" to-layer="390" to-port="0" />
		<edge from-layer="388" from-port="0" to-layer="389" to-port="0" />
		<edge from-layer="389" from-port="1" to-layer="390" to-port="1" />
		<edge from-layer="390" from-port="2" to-layer="391" to-port="1" />
		<edge from-layer="391" from-port="2" to-layer="427" to-port="0" />
		<edge from-layer="391" from-port="2" to-layer="405" to-port="0" />
		<edge from-layer="391" from-port="2" to-layer="398" to-port="0" />
		<edge from-layer="392" from-port="0" to-layer="393" to-port="0" />
		<edge from-layer="393" from-port="1" to-layer="406" to-port="0" />
		<edge from-layer="394" from-port="0" to-layer="395" to-port="0" />
		<edge from-layer="395" from-port="1" to-layer="404" to-port="0" />
		<edge from-layer="396" from-port="0" to-layer="397" to-port="0" />
		<edge from-layer="397" from-port="1" to-layer="398" to-port="1" />
		<edge from-layer="398" from-port="2" to-layer="400" to-port="0" />
		<edge from-layer="399" from-port="0" to-layer="400" to-port="1" />
		<edge from-layer="400" from-port="2" to-layer="402" to-port="0" />
		<edge from-layer="401" from-port="0" to-layer="402" to-port="1" />
		<edge from-layer="402" from-port="2" to-layer="403" to-port="0" />
		<edge from-layer="403" from-port="1" to-layer="404" to-port="1" />
		<edge from-layer="404" from-port="2" to-layer="405" to-port="1" />
		<edge from-layer="405" from-port="2" to-layer="406" to-port="1" />
		<edge from-layer="406" from-port="2" to-layer="409" to-port="0" />
		<edge from-layer="406" from-port="2" to-layer="416" to-port="0" />
		<edge from-layer="407" from-port="0" to-layer="408" to-port="0" />
		<edge from-layer="408" from-port="1" to-layer="409" to-port="1" />
		<edge from-layer="409" from-port="2" to-layer="412" to-port="0" />
		<edge from-layer="410" from-port="0" to-layer="411" to-port="0" />
		<edge from-layer="411" from-port="1" to-layer="412" to-port="1" />
		<edge from-layer="412" from-port="2" to-layer="413" to-port="0" />
		<edge from-layer="413" from-port="1" to-layer="420" to-port="0" />
		<edge from-layer="414" from-port="0" to-layer="415" to-port="0" />
		<edge from-layer="415" from-port="1" to-layer="416" to-port="1" />
		<edge from-layer="416" from-port="2" to-layer="419" to-port="0" />
		<edge from-layer="417" from-port="0" to-layer="418" to-port="0" />
		<edge from-layer="418" from-port="1" to-layer="419" to-port="1" />
		<edge from-layer="419" from-port="2" to-layer="420" to-port="1" />
		<edge from-layer="420" from-port="2" to-layer="423" to-port="0" />
		<edge from-layer="421" from-port="0" to-layer="422" to-port="0" />
		<edge from-layer="422" from-port="1" to-layer="423" to-port="1" />
		<edge from-layer="423" from-port="2" to-layer="426" to-port="0" />
		<edge from-layer="424" from-port="0" to-layer="425" to-port="0" />
		<edge from-layer="425" from-port="1" to-layer="426" to-port="1" />
		<edge from-layer="426" from-port="2" to-layer="427" to-port="1" />
		<edge from-layer="427" from-port="2" to-layer="432" to-port="0" />
		<edge from-layer="427" from-port="2" to-layer="439" to-port="0" />
		<edge from-layer="428" from-port="0" to-layer="429" to-port="0" />
		<edge from-layer="429" from-port="1" to-layer="438" to-port="0" />
		<edge from-layer="430" from-port="0" to-layer="431" to-port="0" />
		<edge from-layer="431" from-port="1" to-layer="432" to-port="1" />
		<edge from-layer="432" from-port="2" to-layer="434" to-port="0" />
		<edge from-layer="433" from-port="0" to-layer="434" to-port="1" />
		<edge from-layer="434" from-port="2" to-layer="436" to-port="0" />
		<edge from-layer="435" from-port="0" to-layer="436" to-port="1" />
		<edge from-layer="436" from-port="2" to-layer="437" to-port="0" />
		<edge from-layer="437" from-port="1" to-layer="438" to-port="1" />
		<edge from-layer="438" from-port="2" to-layer="439" to-port="1" />
		<edge from-layer="439" from-port="2" to-layer="440" to-port="1" />
		<edge from-layer="440" from-port="2" to-layer="443" to-port="0" />
		<edge from-layer="441" from-port="0" to-layer="442" to-port="0" />
		<edge from-layer="442" from-port="1" to-layer="443" to-port="1" />
		<edge from-layer="443" from-port="2" to-layer="448" to-port="0" />
	</edges>
	<rt_info>
		<info name="OpenVINO Runtime" value="2026.4.1-22982-e213a147257-releases/2026/4" />
		<Runtime_version value="2026.4.1-22982-e213a147257-releases/2026/4" />
		<conversion_parameters>
			<framework value="pytorch" />
			<is_python_object value="True" />
		</conversion_parameters>
		<optimum>
			<optimum_intel_version value="2.2.0" />
			<optimum_version value="2.3.0" />
			<pytorch_version value="2.14.1" />
			<transformers_version value="5.5.4" />
		</optimum>
		<runtime_options>
			<ACTIVATIONS_SCALE_FACTOR value="8.0" />
			<KV_CACHE_PRECISION value="f16" />
		</runtime_options>
	</rt_info>
</net>
