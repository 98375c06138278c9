<?xml version="1.0"?>
<net name="Model95" version="11">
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
		<layer id="4" name="Constant_297816_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="" offset="0" size="2" />
			<output>
				<port id="0" precision="FP16" />
			</output>
		</layer>
		<layer id="5" name="Constant_297816" type="Convert" version="opset1">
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
		<layer id="6" name="ShapeOf_297802" type="ShapeOf" version="opset3">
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
		<layer id="7" name="Constant_297804" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="8" name="Constant_297806" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="9" name="Gather_297807" type="Gather" version="opset8">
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
		<layer id="10" name="Constant_297809" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="11" name="Constant_297811" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="12" name="Constant_297813" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="18" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="13" name="Concat_297814" type="Concat" version="opset1">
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
		<layer id="14" name="Broadcast_297817" type="Broadcast" version="opset3">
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
					<dim>1</dim>
					<dim>0</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="15" name="ReadValue_297566" type="ReadValue" version="opset6">
			<data variable_id="past_key_values.0.valuepresent.0.value" variable_type="f32" variable_shape="?,1,?,96" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>0</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="past_key_values.0.value">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="16" name="Constant_297328" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="17" name="Gather_297329" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I32">
					<dim>-1</dim>
				</port>
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="18" name="Constant_295494_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 32" offset="26" size="64" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="19" name="Constant_295494" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="20" name="self.model.embed_tokens.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="256, 32" offset="90" size="16384" />
			<output>
				<port id="0" precision="FP16" names="self.model.embed_tokens.weight">
					<dim>256</dim>
					<dim>32</dim>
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
					<dim>256</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>256</dim>
					<dim>32</dim>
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
			<data element_type="i32" shape="" offset="16474" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="24" name="__module.model.embed_tokens/aten::embedding/Gather" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="FP32">
					<dim>256</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="I32">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
				<port id="2" precision="I32" />
			</input>
			<output>
				<port id="3" precision="FP32" names="151,65,hidden_states.1,inputs_embeds">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="25" name="Constant_295493_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="16478" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="26" name="Constant_295493" type="Convert" version="opset1">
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
		<layer id="27" name="Constant_295491_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="16480" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="28" name="Constant_295491" type="Convert" version="opset1">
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
		<layer id="29" name="__module.model.layers.0.input_layernorm/aten::pow/Power" type="Power" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="152">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="30" name="Constant_285621" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="16482" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="31" name="__module.model.layers.0.input_layernorm/aten::mean/ReduceMean" type="ReduceMean" version="opset1">
			<data keep_dims="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="154,variance.1">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="32" name="Constant_295492" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="16490" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="33" name="__module.model.layers.0.input_layernorm/aten::add/Add" type="Add" version="opset1">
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
				<port id="2" precision="FP32" names="155">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="34" name="__module.model.layers.0.input_layernorm/aten::rsqrt/Sqrt" type="Sqrt" version="opset1">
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
		<layer id="35" name="__module.model.layers.0.input_layernorm/aten::rsqrt/Divide" type="Divide" version="opset1">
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
				<port id="2" precision="FP32" names="156">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="36" name="__module.model.layers.0.input_layernorm/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="157,158,hidden_states.3,hidden_states.5">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="37" name="__module.model.layers.0.input_layernorm/aten::mul/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="159,hidden_states.7">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="38" name="self.model.layers.0.self_attn.v_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="96, 32" offset="16494" size="6144" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.self_attn.v_proj.weight">
					<dim>96</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="39" name="self.model.layers.0.self_attn.v_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>96</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>96</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="40" name="__module.model.layers.0.self_attn.v_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>96</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="180">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="41" name="Constant_295952" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="22638" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="42" name="__module.model.layers.0.self_attn/aten::view/Reshape" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="182">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="43" name="Constant_294516" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="22670" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="44" name="__module.model.layers.0.self_attn/aten::transpose/Transpose" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="183,value_states">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="45" name="__module.model.layers.0.self_attn/aten::cat/Concat" type="Concat" version="opset1">
			<data axis="-2" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="243,244,hidden_states.13,present.0.value">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="46" name="Constant_297828_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="" offset="0" size="2" />
			<output>
				<port id="0" precision="FP16" />
			</output>
		</layer>
		<layer id="47" name="Constant_297828" type="Convert" version="opset1">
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
		<layer id="48" name="Constant_297821" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="49" name="Constant_297823" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="50" name="Constant_297825" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="18" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="51" name="Concat_297826" type="Concat" version="opset1">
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
		<layer id="52" name="Broadcast_297829" type="Broadcast" version="opset3">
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
					<dim>1</dim>
					<dim>0</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="53" name="ReadValue_297564" type="ReadValue" version="opset6">
			<data variable_id="past_key_values.0.keypresent.0.key" variable_type="f32" variable_shape="?,1,?,96" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>0</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="past_key_values.0.key">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="54" name="Constant_297325" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="55" name="Gather_297326" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I32">
					<dim>-1</dim>
				</port>
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="56" name="self.model.layers.0.self_attn.k_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="96, 32" offset="22702" size="6144" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.self_attn.k_proj.weight">
					<dim>96</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="57" name="self.model.layers.0.self_attn.k_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>96</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>96</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="58" name="__module.model.layers.0.self_attn.k_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>96</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="175">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="59" name="Constant_295953" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="22638" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="60" name="__module.model.layers.0.self_attn/aten::view/Reshape_1" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="177">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="61" name="Constant_294518" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="22670" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="62" name="__module.model.layers.0.self_attn/aten::transpose/Transpose_1" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="178,k">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="63" name="__module.model.rotary_emb/aten::to/Convert_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 48, 1" offset="28846" size="96" />
			<output>
				<port id="0" precision="FP16" names="122">
					<dim>1</dim>
					<dim>48</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="64" name="__module.model.rotary_emb/aten::to/Convert" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>48</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>48</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="65" name="53" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="10" size="8" />
			<output>
				<port id="0" precision="I64" names="53" />
			</output>
		</layer>
		<layer id="66" name="__module.model.rotary_emb/aten::unsqueeze/Unsqueeze_2" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="128,129">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="67" name="__module.model.rotary_emb/aten::to/Convert_3" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="130,132,position_ids_expanded,position_ids_expanded.1">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="68" name="__module.model.rotary_emb/aten::matmul/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>48</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="133">
					<dim>-1</dim>
					<dim>48</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="69" name="__module.model.rotary_emb/aten::transpose/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="3" offset="28942" size="12" />
			<output>
				<port id="0" precision="I32">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="70" name="__module.model.rotary_emb/aten::transpose/Transpose" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>48</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I32">
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="134,freqs">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
			</output>
		</layer>
		<layer id="71" name="__module.model.rotary_emb/aten::cat/Concat" type="Concat" version="opset1">
			<data axis="-1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="136,emb">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="72" name="__module.model.rotary_emb/aten::cos/Cos" type="Cos" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="137,138,141,cos.1,cos.3">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="73" name="__module.model.layers.0.self_attn/aten::unsqueeze/Unsqueeze" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="184,cos">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="74" name="__module.model.layers.0.self_attn/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="202">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="75" name="Constant_286058" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="28954" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="76" name="Constant_286060" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="28962" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="77" name="Constant_286062" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="78" name="Constant_286014" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="28970" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="79" name="__module.model.layers.0.self_attn/aten::slice/Slice" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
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
				<port id="5" precision="FP32" names="212,x2">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
			</output>
		</layer>
		<layer id="80" name="__module.model.layers.0.self_attn/aten::neg/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="28978" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="81" name="__module.model.layers.0.self_attn/aten::neg/ConvertLike" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I32" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="82" name="__module.model.layers.0.self_attn/aten::neg/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="213">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
			</output>
		</layer>
		<layer id="83" name="Constant_285955" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="84" name="Constant_285999" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="28954" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="85" name="Constant_286001" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="86" name="Constant_285953" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="28970" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="87" name="__module.model.layers.0.self_attn/aten::slice/Slice_1" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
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
				<port id="5" precision="FP32" names="207,x1">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
			</output>
		</layer>
		<layer id="88" name="__module.model.layers.0.self_attn/aten::cat/Concat_1" type="Concat" version="opset1">
			<data axis="-1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="215">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="89" name="__module.model.rotary_emb/aten::sin/Sin" type="Sin" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="139,140,142,sin.1,sin.3">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="90" name="__module.model.layers.0.self_attn/aten::unsqueeze/Unsqueeze_1" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="185,sin">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="91" name="__module.model.layers.0.self_attn/aten::mul/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="216">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="92" name="__module.model.layers.0.self_attn/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="217,key_states">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="93" name="__module.model.layers.0.self_attn/aten::cat/Concat_2" type="Concat" version="opset1">
			<data axis="-2" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="227,228,hidden_states.9">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="94" name="Constant_295502_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 32" offset="28982" size="64" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="95" name="Constant_295502" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="96" name="self.model.layers.0.self_attn.q_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="192, 32" offset="29046" size="12288" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.self_attn.q_proj.weight">
					<dim>192</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="97" name="self.model.layers.0.self_attn.q_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>192</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>192</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="98" name="__module.model.layers.0.self_attn.q_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>192</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="170">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>192</dim>
				</port>
			</output>
		</layer>
		<layer id="99" name="Constant_295954" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="41334" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="100" name="__module.model.layers.0.self_attn/aten::view/Reshape_2" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>192</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="172">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>2</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="101" name="__module.model.layers.0.self_attn/aten::transpose/Constant_2" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="41366" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="102" name="__module.model.layers.0.self_attn/aten::transpose/Transpose_2" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>2</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="173,q">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="103" name="__module.model.layers.0.self_attn/aten::mul/Multiply_2" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="186">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="104" name="Constant_285916" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="28954" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="105" name="Constant_285918" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="28962" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="106" name="Constant_285920" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="107" name="Constant_285872" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="28970" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="108" name="__module.model.layers.0.self_attn/aten::slice/Slice_2" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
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
				<port id="5" precision="FP32" names="196,x2.1">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
			</output>
		</layer>
		<layer id="109" name="__module.model.layers.0.self_attn/aten::neg/Constant_1" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="28978" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="110" name="__module.model.layers.0.self_attn/aten::neg/ConvertLike_1" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I32" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="111" name="__module.model.layers.0.self_attn/aten::neg/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="197">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
			</output>
		</layer>
		<layer id="112" name="Constant_285813" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="113" name="Constant_285857" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="28954" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="114" name="Constant_285859" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="115" name="Constant_285811" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="28970" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="116" name="__module.model.layers.0.self_attn/aten::slice/Slice_3" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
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
				<port id="5" precision="FP32" names="191,x1.1">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
			</output>
		</layer>
		<layer id="117" name="__module.model.layers.0.self_attn/aten::cat/Concat_3" type="Concat" version="opset1">
			<data axis="-1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>48</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="199">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="118" name="__module.model.layers.0.self_attn/aten::mul/Multiply_3" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="200">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="119" name="__module.model.layers.0.self_attn/aten::add/Add_1" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="201,query">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="120" name="52" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="41382" size="8" />
			<output>
				<port id="0" precision="I64" names="52" />
			</output>
		</layer>
		<layer id="121" name="__module.model.layers.0.self_attn/aten::unsqueeze/Unsqueeze_2" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="229,230,231">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="122" name="__module.model.layers.0.self_attn/aten::size/ShapeOf_2" type="ShapeOf" version="opset3">
			<data output_type="i64" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="123" name="Constant_294056" type="Const" version="opset1">
			<data element_type="i64" shape="2" offset="41390" size="16" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="124" name="Constant_294057" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="125" name="Gather_294058" type="Gather" version="opset8">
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
		<layer id="126" name="Constant_293980" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="41382" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="127" name="ShapeOf_295758" type="ShapeOf" version="opset3">
			<data output_type="i64" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="128" name="Constant_295759" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="41382" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="129" name="Constant_295760" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="130" name="Gather_295761" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I64" names="69,71,73,q_offset.3" />
			</output>
		</layer>
		<layer id="131" name="Constant_295782" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="132" name="Reshape_295783" type="Reshape" version="opset1">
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
		<layer id="133" name="ShapeOf_295766" type="ShapeOf" version="opset3">
			<data output_type="i64" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I64">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="134" name="Constant_295767" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="10" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="135" name="Constant_295768" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="136" name="Gather_295769" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>3</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I64" names="67" />
			</output>
		</layer>
		<layer id="137" name="Constant_295784" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="138" name="Reshape_295785" type="Reshape" version="opset1">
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
		<layer id="139" name="Add_295786" type="Add" version="opset1">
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
				<port id="2" precision="I64" names="225">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="140" name="Constant_293983" type="Const" version="opset1">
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
		<layer id="141" name="__module.model.layers.0.self_attn/prim::ListConstruct/SequenceMark_3" type="Concat" version="opset1">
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
		<layer id="142" name="__module.model.layers.0.self_attn/aten::expand/Broadcast" type="Broadcast" version="opset3">
			<data mode="bidirectional" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64">
					<dim>5</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="233,hidden_states.11">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="143" name="Constant_295955" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="41406" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="144" name="__module.model.layers.0.self_attn/aten::reshape/Reshape" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="237,key">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="145" name="__module.model.layers.0.self_attn/aten::unsqueeze/Unsqueeze_3" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="245,246,247">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="146" name="__module.model.layers.0.self_attn/aten::expand/Broadcast_1" type="Broadcast" version="opset3">
			<data mode="bidirectional" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64">
					<dim>5</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="249,hidden_states.15">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="147" name="Constant_295956" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="41406" size="32" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="148" name="__module.model.layers.0.self_attn/aten::reshape/Reshape_1" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="253,value">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="149" name="__module.model/aten::new_ones/Broadcast" type="Const" version="opset1">
			<data element_type="boolean" shape="" offset="41438" size="1" />
			<output>
				<port id="0" precision="BOOL" names="103,result.1" />
			</output>
		</layer>
		<layer id="150" name="__module.model/aten::arange/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="16474" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="151" name="__module.model/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I64" />
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="75,76,79,kv_length" />
			</output>
		</layer>
		<layer id="152" name="__module.model/aten::arange/Constant_1" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="41439" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="153" name="__module.model/aten::arange/Range" type="Range" version="opset4">
			<data output_type="i64" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I64" />
				<port id="2" precision="I32" />
			</input>
			<output>
				<port id="3" precision="I64" names="88,89,kv_indices">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="154" name="50" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<output>
				<port id="0" precision="I64" names="50" />
			</output>
		</layer>
		<layer id="155" name="__module.model/aten::unsqueeze/Unsqueeze" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="98">
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="156" name="__module.model/aten::unsqueeze/Unsqueeze_1" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="99">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="157" name="__module.model/aten::unsqueeze/Unsqueeze_2" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="100,101,kv_idx">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="158" name="__module.model/aten::arange/Constant_2" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="16474" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="159" name="__module.model/aten::size/Constant_3" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="16474" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="160" name="__module.model/aten::size/Gather_3" type="Squeeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
				<port id="1" precision="I32" />
			</input>
			<output>
				<port id="2" precision="I64" names="82" />
			</output>
		</layer>
		<layer id="161" name="__module.model/aten::arange/Constant_4" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="41439" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="162" name="__module.model/aten::arange/Range_2" type="Range" version="opset4">
			<data output_type="i64" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I64" />
				<port id="2" precision="I32" />
			</input>
			<output>
				<port id="3" precision="I64" names="86">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="163" name="__module.model/aten::arange/Constant_3" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="41439" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="164" name="__module.model/aten::arange/Range_1" type="Range" version="opset4">
			<data output_type="i64" />
			<input>
				<port id="0" precision="I64" />
				<port id="1" precision="I64" />
				<port id="2" precision="I32" />
			</input>
			<output>
				<port id="3" precision="I64" names="81,q_length.1">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="165" name="__module.model/aten::select/Gather" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I64" names="83,84,q_offset" />
			</output>
		</layer>
		<layer id="166" name="__module.model/aten::add/Add_3" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="87,q_indices">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="167" name="__module.model/aten::unsqueeze/Unsqueeze_3" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="94">
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="168" name="__module.model/aten::unsqueeze/Unsqueeze_4" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="95,96">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="169" name="47" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="28970" size="8" />
			<output>
				<port id="0" precision="I64" names="47" />
			</output>
		</layer>
		<layer id="170" name="__module.model/aten::unsqueeze/Unsqueeze_5" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="97,q_idx">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="171" name="__module.model/aten::le/LessEqual" type="LessEqual" version="opset1">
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
				<port id="2" precision="BOOL" names="104,105">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="172" name="__module.model/aten::__and__/BitwiseAnd" type="BitwiseAnd" version="opset13">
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
				<port id="2" precision="BOOL" names="106,result">
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="173" name="__module.model/aten::to/Convert_3" type="Convert" version="opset1">
			<data destination_type="boolean" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="BOOL" names="66,attention_mask.3">
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="174" name="__module.model/aten::index/ShapeOf_1" type="ShapeOf" version="opset3">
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
		<layer id="175" name="Constant_286809" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="16474" size="4" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="176" name="__module.model/aten::index/ReduceProd" type="ReduceProd" version="opset1">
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
		<layer id="177" name="Constant_286811" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="28978" size="4" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="178" name="__module.model/aten::index/Concat" type="Concat" version="opset1">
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
		<layer id="179" name="__module.model/aten::index/Reshape" type="Reshape" version="opset1">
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
		<layer id="180" name="__module.model/aten::index/Convert" type="Convert" version="opset1">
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
		<layer id="181" name="__module.model/aten::arange/Constant_5" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="16474" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="182" name="Constant_295771" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="183" name="Constant_295772" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="184" name="Gather_295773" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>3</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I64" names="78" />
			</output>
		</layer>
		<layer id="185" name="__module.model/aten::arange/Constant_6" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="41439" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="186" name="__module.model/aten::arange/Range_3" type="Range" version="opset4">
			<data output_type="i64" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I64" />
				<port id="2" precision="I32" />
			</input>
			<output>
				<port id="3" precision="I64" names="85,90,batch_indices">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="187" name="__module.model/aten::unsqueeze/Unsqueeze_6" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="91">
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="188" name="__module.model/aten::unsqueeze/Unsqueeze_7" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="92">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="189" name="__module.model/aten::unsqueeze/Unsqueeze_8" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="93,batch_idx">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="190" name="__module.model/aten::index/Convert_3" type="Convert" version="opset1">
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
		<layer id="191" name="__module.model/aten::index/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="16474" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="192" name="__module.model/aten::index/Split" type="Split" version="opset1">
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
		<layer id="193" name="__module.model/aten::index/Multiply" type="Multiply" version="opset1">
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
		<layer id="194" name="__module.model/aten::index/Add" type="Add" version="opset1">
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
		<layer id="195" name="__module.model/aten::index/Gather" type="Gather" version="opset8">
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
		<layer id="196" name="Constant_290307" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="16482" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="197" name="__module.model/aten::index/Reshape_8" type="Reshape" version="opset1">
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
		<layer id="198" name="__module.model/aten::index/ShapeOf_5" type="ShapeOf" version="opset3">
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
		<layer id="199" name="__module.model/aten::index/Reshape_12" type="Reshape" version="opset1">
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
				<port id="2" precision="BOOL" names="108,109">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="200" name="__module.model/aten::__and__/BitwiseAnd_1" type="BitwiseAnd" version="opset13">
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
				<port id="2" precision="BOOL" names="110,attention_mask.5">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="201" name="Constant_295932" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="202" name="Reshape_295933" type="Reshape" version="opset1">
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
		<layer id="203" name="Constant_294011" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="10" size="8" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="204" name="Constant_285456" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="16474" size="4" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="205" name="Unsqueeze_285460" type="Unsqueeze" version="opset1">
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
		<layer id="206" name="__module.model/prim::ListConstruct/SequenceMark" type="Concat" version="opset1">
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
		<layer id="207" name="__module.model/aten::expand/Broadcast" type="Broadcast" version="opset3">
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
				<port id="2" precision="BOOL" names="112,mask">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="208" name="__module.model/aten::to/Convert_5_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="" offset="0" size="2" />
			<output>
				<port id="0" precision="FP16" names="113" />
			</output>
		</layer>
		<layer id="209" name="__module.model/aten::to/Convert_5" type="Convert" version="opset1">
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
		<layer id="210" name="__module.model/aten::to/Convert_6_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="" offset="41443" size="2" />
			<output>
				<port id="0" precision="FP16" names="115" />
			</output>
		</layer>
		<layer id="211" name="__module.model/aten::to/Convert_6" type="Convert" version="opset1">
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
		<layer id="212" name="__module.model/aten::where/Select" type="Select" version="opset1">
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
				<port id="3" precision="FP32" names="117,attention_mask_1">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="213" name="__module.model.layers.0.self_attn/aten::scaled_dot_product_attention/ConvertLike" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="41445" size="4" />
			<output>
				<port id="0" precision="FP32" />
			</output>
		</layer>
		<layer id="214" name="__module.model.layers.0.self_attn/aten::scaled_dot_product_attention/ScaledDotProductAttention" type="ScaledDotProductAttention" version="opset13">
			<data causal="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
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
				<port id="5" precision="FP32" names="254,attn_output.1">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="215" name="__module.model.layers.0.self_attn/aten::transpose/Constant_3" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="41366" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="216" name="__module.model.layers.0.self_attn/aten::transpose/Transpose_3" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="255">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>2</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="217" name="Constant_295957" type="Const" version="opset1">
			<data element_type="i64" shape="3" offset="41449" size="24" />
			<rt_info>
				<attribute name="DisablePrecisionConversion" version="0" value="dynamic:f16" />
			</rt_info>
			<output>
				<port id="0" precision="I64">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="218" name="__module.model.layers.0.self_attn/aten::reshape/Reshape_2" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>2</dim>
					<dim>96</dim>
				</port>
				<port id="1" precision="I64">
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="258">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>192</dim>
				</port>
			</output>
		</layer>
		<layer id="219" name="self.model.layers.0.self_attn.o_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="32, 192" offset="41473" size="12288" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.self_attn.o_proj.weight">
					<dim>32</dim>
					<dim>192</dim>
				</port>
			</output>
		</layer>
		<layer id="220" name="self.model.layers.0.self_attn.o_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>32</dim>
					<dim>192</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>32</dim>
					<dim>192</dim>
				</port>
			</output>
		</layer>
		<layer id="221" name="__module.model.layers.0.self_attn.o_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>192</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>32</dim>
					<dim>192</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="261,hidden_states.17">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="222" name="__module.model.layers.0/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="266,268,hidden_states.19,hidden_states.21">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="223" name="Constant_295498_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 32" offset="53761" size="64" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="224" name="Constant_295498" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="225" name="Constant_295497_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="16478" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="226" name="Constant_295497" type="Convert" version="opset1">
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
		<layer id="227" name="Constant_295495_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="16480" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="228" name="Constant_295495" type="Convert" version="opset1">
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
		<layer id="229" name="__module.model.layers.0.post_attention_layernorm/aten::pow/Power" type="Power" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="269">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="230" name="Constant_286597" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="16482" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="231" name="__module.model.layers.0.post_attention_layernorm/aten::mean/ReduceMean" type="ReduceMean" version="opset1">
			<data keep_dims="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="271,variance.3">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="232" name="Constant_295496" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="16490" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="233" name="__module.model.layers.0.post_attention_layernorm/aten::add/Add" type="Add" version="opset1">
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
				<port id="2" precision="FP32" names="272">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="234" name="__module.model.layers.0.post_attention_layernorm/aten::rsqrt/Sqrt" type="Sqrt" version="opset1">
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
		<layer id="235" name="__module.model.layers.0.post_attention_layernorm/aten::rsqrt/Divide" type="Divide" version="opset1">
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
				<port id="2" precision="FP32" names="273">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="236" name="__module.model.layers.0.post_attention_layernorm/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="274,275,hidden_states.23,hidden_states.25">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="237" name="__module.model.layers.0.post_attention_layernorm/aten::mul/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="276,input.3">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="238" name="self.model.layers.0.mlp.gate_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="32, 32" offset="53825" size="2048" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.mlp.gate_proj.weight">
					<dim>32</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="239" name="self.model.layers.0.mlp.gate_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>32</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>32</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="240" name="__module.model.layers.0.mlp.gate_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>32</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="284,input.5">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="241" name="__module.model.layers.0.mlp.act_fn/aten::silu/Swish" type="Swish" version="opset4">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="285">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="242" name="self.model.layers.0.mlp.up_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="32, 32" offset="55873" size="2048" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.mlp.up_proj.weight">
					<dim>32</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="243" name="self.model.layers.0.mlp.up_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>32</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>32</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="244" name="__module.model.layers.0.mlp.up_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>32</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="287">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="245" name="__module.model.layers.0.mlp/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="288,input.7">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="246" name="self.model.layers.0.mlp.down_proj.weight_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="32, 32" offset="57921" size="2048" />
			<output>
				<port id="0" precision="FP16" names="self.model.layers.0.mlp.down_proj.weight">
					<dim>32</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="247" name="self.model.layers.0.mlp.down_proj.weight" type="Convert" version="opset1">
			<data destination_type="f32" />
			<rt_info>
				<attribute name="decompression" version="0" />
			</rt_info>
			<input>
				<port id="0" precision="FP16">
					<dim>32</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>32</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="248" name="__module.model.layers.0.mlp.down_proj/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>32</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="290,hidden_states.27">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="249" name="__module.model.layers.0/aten::add/Add_1" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="291,297,hidden_states.29,hidden_states.31">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="250" name="Constant_295501_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="16478" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="251" name="Constant_295501" type="Convert" version="opset1">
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
		<layer id="252" name="Constant_295499_compressed" type="Const" version="opset1">
			<data element_type="f16" shape="1, 1, 1" offset="16480" size="2" />
			<output>
				<port id="0" precision="FP16">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="253" name="Constant_295499" type="Convert" version="opset1">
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
		<layer id="254" name="__module.model.norm/aten::pow/Power" type="Power" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="298">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="255" name="Constant_286674" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="16482" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="256" name="__module.model.norm/aten::mean/ReduceMean" type="ReduceMean" version="opset1">
			<data keep_dims="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="300,variance">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="257" name="Constant_295500" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="16490" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="258" name="__module.model.norm/aten::add/Add" type="Add" version="opset1">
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
				<port id="2" precision="FP32" names="301">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="259" name="__module.model.norm/aten::rsqrt/Sqrt" type="Sqrt" version="opset1">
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
		<layer id="260" name="__module.model.norm/aten::rsqrt/Divide" type="Divide" version="opset1">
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
				<port id="2" precision="FP32" names="302">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="261" name="__module.model.norm/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="303,304,hidden_states.33,hidden_states.35">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="262" name="__module.model.norm/aten::mul/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="21,26,305,31,hidden_states,input">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
			</output>
		</layer>
		<layer id="263" name="__module.lm_head/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>32</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>256</dim>
					<dim>32</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="logits">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>256</dim>
				</port>
			</output>
		</layer>
		<layer id="264" name="Assign_297565" type="Assign" version="opset6">
			<data variable_id="past_key_values.0.keypresent.0.key" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="265" name="Assign_297567" type="Assign" version="opset6">
			<data variable_id="past_key_values.0.valuepresent.0.value" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>-1</dim>
					<dim>96</dim>
				</port>
			</output>
		</layer>
		<layer id="266" name="Result_286859" type="Result" version="opset1" output_names="logits">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>-1</dim>
					<dim>256</dim>
				</port>
			</input>
		</layer>
	</layers>
	<edges>
		<edge from-layer="0" from-port="0" to-layer="6" to-port="0" />
		<edge from-layer="0" from-port="0" to-layer="22" to-port="0" />
		<edge from-layer="1" from-port="0" to-layer="173" to-port="0" />
		<edge from-layer="2" from-port="0" to-layer="66" to-port="0" />
		<edge from-layer="3" from-port="0" to-layer="55" to-port="1" />
		<edge from-layer="3" from-port="0" to-layer="17" to-port="1" />
		<edge from-layer="4" from-port="0" to-layer="5" to-port="0" />
		<edge from-layer="5" from-port="1" to-layer="14" to-port="0" />
		<edge from-layer="6" from-port="1" to-layer="9" to-port="0" />
		<edge from-layer="7" from-port="0" to-layer="9" to-port="1" />
		<edge from-layer="8" from-port="0" to-layer="9" to-port="2" />
		<edge from-layer="9" from-port="3" to-layer="51" to-port="0" />
		<edge from-layer="9" from-port="3" to-layer="13" to-port="0" />
		<edge from-layer="10" from-port="0" to-layer="13" to-port="1" />
		<edge from-layer="11" from-port="0" to-layer="13" to-port="2" />
		<edge from-layer="12" from-port="0" to-layer="13" to-port="3" />
		<edge from-layer="13" from-port="4" to-layer="14" to-port="1" />
		<edge from-layer="14" from-port="2" to-layer="15" to-port="0" />
		<edge from-layer="15" from-port="1" to-layer="17" to-port="0" />
		<edge from-layer="16" from-port="0" to-layer="17" to-port="2" />
		<edge from-layer="17" from-port="3" to-layer="45" to-port="0" />
		<edge from-layer="18" from-port="0" to-layer="19" to-port="0" />
		<edge from-layer="19" from-port="1" to-layer="37" to-port="0" />
		<edge from-layer="20" from-port="0" to-layer="21" to-port="0" />
		<edge from-layer="21" from-port="1" to-layer="263" to-port="1" />
		<edge from-layer="21" from-port="1" to-layer="24" to-port="0" />
		<edge from-layer="22" from-port="1" to-layer="24" to-port="1" />
		<edge from-layer="23" from-port="0" to-layer="24" to-port="2" />
		<edge from-layer="24" from-port="3" to-layer="29" to-port="0" />
		<edge from-layer="24" from-port="3" to-layer="222" to-port="0" />
		<edge from-layer="24" from-port="3" to-layer="36" to-port="0" />
		<edge from-layer="25" from-port="0" to-layer="26" to-port="0" />
		<edge from-layer="26" from-port="1" to-layer="35" to-port="0" />
		<edge from-layer="27" from-port="0" to-layer="28" to-port="0" />
		<edge from-layer="28" from-port="1" to-layer="29" to-port="1" />
		<edge from-layer="29" from-port="2" to-layer="31" to-port="0" />
		<edge from-layer="30" from-port="0" to-layer="31" to-port="1" />
		<edge from-layer="31" from-port="2" to-layer="33" to-port="0" />
		<edge from-layer="32" from-port="0" to-layer="33" to-port="1" />
		<edge from-layer="33" from-port="2" to-layer="34" to-port="0" />
		<edge from-layer="34" from-port="1" to-layer="35" to-port="1" />
		<edge from-layer="35" from-port="2" to-layer="36" to-port="1" />
		<edge from-layer="36" from-port="2" to-layer="37" to-port="1" />
		<edge from-layer="37" from-port="2" to-layer="133" to-port="0" />
		<edge from-layer="37" from-port="2" to-layer="98" to-port="0" />
		<edge from-layer="37" from-port="2" to-layer="58" to-port="0" />
		<edge from-layer="37" from-port="2" to-layer="40" to-port="0" />
		<edge from-layer="38" from-port="0" to-layer="39" to-port="0" />
		<edge from-layer="39" from-port="1" to-layer="40" to-port="1" />
		<edge from-layer="40" from-port="2" to-layer="42" to-port="0" />
		<edge from-layer="41" from-port="0" to-layer="42" to-port="1" />
		<edge from-layer="42" from-port="2" to-layer="44" to-port="0" />
		<edge from-layer="43" from-port="0" to-layer="44" to-port="1" />
		<edge from-layer="44" from-port="2" to-layer="45" to-port="1" />
		<edge from-layer="45" from-port="2" to-layer="265" to-port="0" />
		<edge from-layer="45" from-port="2" to-layer="145" to-port="0" />
		<edge from-layer="46" from-port="0" to-layer="47" to-port="0" />
		<edge from-layer="47" from-port="1" to-layer="52" to-port="0" />
		<edge from-layer="48" from-port="0" to-layer="51" to-port="1" />
		<edge from-layer="49" from-port="0" to-layer="51" to-port="2" />
		<edge from-layer="50" from-port="0" to-layer="51" to-port="3" />
		<edge from-layer="51" from-port="4" to-layer="52" to-port="1" />
		<edge from-layer="52" from-port="2" to-layer="53" to-port="0" />
		<edge from-layer="53" from-port="1" to-layer="55" to-port="0" />
		<edge from-layer="54" from-port="0" to-layer="55" to-port="2" />
		<edge from-layer="55" from-port="3" to-layer="127" to-port="0" />
		<edge from-layer="55" from-port="3" to-layer="93" to-port="0" />
		<edge from-layer="56" from-port="0" to-layer="57" to-port="0" />
		<edge from-layer="57" from-port="1" to-layer="58" to-port="1" />
		<edge from-layer="58" from-port="2" to-layer="60" to-port="0" />
		<edge from-layer="59" from-port="0" to-layer="60" to-port="1" />
		<edge from-layer="60" from-port="2" to-layer="62" to-port="0" />
		<edge from-layer="61" from-port="0" to-layer="62" to-port="1" />
		<edge from-layer="62" from-port="2" to-layer="87" to-port="0" />
		<edge from-layer="62" from-port="2" to-layer="74" to-port="0" />
		<edge from-layer="62" from-port="2" to-layer="79" to-port="0" />
		<edge from-layer="63" from-port="0" to-layer="64" to-port="0" />
		<edge from-layer="64" from-port="1" to-layer="68" to-port="0" />
		<edge from-layer="65" from-port="0" to-layer="90" to-port="1" />
		<edge from-layer="65" from-port="0" to-layer="73" to-port="1" />
		<edge from-layer="65" from-port="0" to-layer="187" to-port="1" />
		<edge from-layer="65" from-port="0" to-layer="168" to-port="1" />
		<edge from-layer="65" from-port="0" to-layer="156" to-port="1" />
		<edge from-layer="65" from-port="0" to-layer="66" to-port="1" />
		<edge from-layer="66" from-port="2" to-layer="67" to-port="0" />
		<edge from-layer="67" from-port="1" to-layer="68" to-port="1" />
		<edge from-layer="68" from-port="2" to-layer="70" to-port="0" />
		<edge from-layer="69" from-port="0" to-layer="70" to-port="1" />
		<edge from-layer="70" from-port="2" to-layer="71" to-port="1" />
		<edge from-layer="70" from-port="2" to-layer="71" to-port="0" />
		<edge from-layer="71" from-port="2" to-layer="72" to-port="0" />
		<edge from-layer="71" from-port="2" to-layer="89" to-port="0" />
		<edge from-layer="72" from-port="1" to-layer="73" to-port="0" />
		<edge from-layer="73" from-port="2" to-layer="103" to-port="1" />
		<edge from-layer="73" from-port="2" to-layer="74" to-port="1" />
		<edge from-layer="74" from-port="2" to-layer="92" to-port="0" />
		<edge from-layer="75" from-port="0" to-layer="79" to-port="1" />
		<edge from-layer="76" from-port="0" to-layer="79" to-port="2" />
		<edge from-layer="77" from-port="0" to-layer="79" to-port="3" />
		<edge from-layer="78" from-port="0" to-layer="79" to-port="4" />
		<edge from-layer="79" from-port="5" to-layer="82" to-port="0" />
		<edge from-layer="80" from-port="0" to-layer="81" to-port="0" />
		<edge from-layer="81" from-port="1" to-layer="82" to-port="1" />
		<edge from-layer="82" from-port="2" to-layer="88" to-port="0" />
		<edge from-layer="83" from-port="0" to-layer="87" to-port="1" />
		<edge from-layer="84" from-port="0" to-layer="87" to-port="2" />
		<edge from-layer="85" from-port="0" to-layer="87" to-port="3" />
		<edge from-layer="86" from-port="0" to-layer="87" to-port="4" />
		<edge from-layer="87" from-port="5" to-layer="88" to-port="1" />
		<edge from-layer="88" from-port="2" to-layer="91" to-port="0" />
		<edge from-layer="89" from-port="1" to-layer="90" to-port="0" />
		<edge from-layer="90" from-port="2" to-layer="118" to-port="1" />
		<edge from-layer="90" from-port="2" to-layer="91" to-port="1" />
		<edge from-layer="91" from-port="2" to-layer="92" to-port="1" />
		<edge from-layer="92" from-port="2" to-layer="93" to-port="1" />
		<edge from-layer="93" from-port="2" to-layer="264" to-port="0" />
		<edge from-layer="93" from-port="2" to-layer="122" to-port="0" />
		<edge from-layer="93" from-port="2" to-layer="121" to-port="0" />
		<edge from-layer="94" from-port="0" to-layer="95" to-port="0" />
		<edge from-layer="95" from-port="1" to-layer="262" to-port="0" />
		<edge from-layer="96" from-port="0" to-layer="97" to-port="0" />
		<edge from-layer="97" from-port="1" to-layer="98" to-port="1" />
		<edge from-layer="98" from-port="2" to-layer="100" to-port="0" />
		<edge from-layer="99" from-port="0" to-layer="100" to-port="1" />
		<edge from-layer="100" from-port="2" to-layer="102" to-port="0" />
		<edge from-layer="101" from-port="0" to-layer="102" to-port="1" />
		<edge from-layer="102" from-port="2" to-layer="116" to-port="0" />
		<edge from-layer="102" from-port="2" to-layer="108" to-port="0" />
		<edge from-layer="102" from-port="2" to-layer="103" to-port="0" />
		<edge from-layer="103" from-port="2" to-layer="119" to-port="0" />
		<edge from-layer="104" from-port="0" to-layer="108" to-port="1" />
		<edge from-layer="105" from-port="0" to-layer="108" to-port="2" />
		<edge from-layer="106" from-port="0" to-layer="108" to-port="3" />
		<edge from-layer="107" from-port="0" to-layer="108" to-port="4" />
		<edge from-layer="108" from-port="5" to-layer="111" to-port="0" />
		<edge from-layer="109" from-port="0" to-layer="110" to-port="0" />
		<edge from-layer="110" from-port="1" to-layer="111" to-port="1" />
		<edge from-layer="111" from-port="2" to-layer="117" to-port="0" />
		<edge from-layer="112" from-port="0" to-layer="116" to-port="1" />
		<edge from-layer="113" from-port="0" to-layer="116" to-port="2" />
		<edge from-layer="114" from-port="0" to-layer="116" to-port="3" />
		<edge from-layer="115" from-port="0" to-layer="116" to-port="4" />
		<edge from-layer="116" from-port="5" to-layer="117" to-port="1" />
		<edge from-layer="117" from-port="2" to-layer="118" to-port="0" />
		<edge from-layer="118" from-port="2" to-layer="119" to-port="1" />
		<edge from-layer="119" from-port="2" to-layer="214" to-port="0" />
		<edge from-layer="120" from-port="0" to-layer="145" to-port="1" />
		<edge from-layer="120" from-port="0" to-layer="188" to-port="1" />
		<edge from-layer="120" from-port="0" to-layer="157" to-port="1" />
		<edge from-layer="120" from-port="0" to-layer="121" to-port="1" />
		<edge from-layer="121" from-port="2" to-layer="142" to-port="0" />
		<edge from-layer="122" from-port="1" to-layer="125" to-port="0" />
		<edge from-layer="123" from-port="0" to-layer="125" to-port="1" />
		<edge from-layer="124" from-port="0" to-layer="125" to-port="2" />
		<edge from-layer="125" from-port="3" to-layer="141" to-port="0" />
		<edge from-layer="126" from-port="0" to-layer="141" to-port="1" />
		<edge from-layer="127" from-port="1" to-layer="130" to-port="0" />
		<edge from-layer="128" from-port="0" to-layer="130" to-port="1" />
		<edge from-layer="129" from-port="0" to-layer="130" to-port="2" />
		<edge from-layer="130" from-port="3" to-layer="151" to-port="0" />
		<edge from-layer="130" from-port="3" to-layer="164" to-port="0" />
		<edge from-layer="130" from-port="3" to-layer="132" to-port="0" />
		<edge from-layer="131" from-port="0" to-layer="132" to-port="1" />
		<edge from-layer="132" from-port="2" to-layer="139" to-port="0" />
		<edge from-layer="133" from-port="1" to-layer="136" to-port="0" />
		<edge from-layer="133" from-port="1" to-layer="184" to-port="0" />
		<edge from-layer="134" from-port="0" to-layer="136" to-port="1" />
		<edge from-layer="135" from-port="0" to-layer="136" to-port="2" />
		<edge from-layer="136" from-port="3" to-layer="151" to-port="1" />
		<edge from-layer="136" from-port="3" to-layer="138" to-port="0" />
		<edge from-layer="137" from-port="0" to-layer="138" to-port="1" />
		<edge from-layer="138" from-port="2" to-layer="206" to-port="2" />
		<edge from-layer="138" from-port="2" to-layer="160" to-port="0" />
		<edge from-layer="138" from-port="2" to-layer="139" to-port="1" />
		<edge from-layer="139" from-port="2" to-layer="141" to-port="2" />
		<edge from-layer="140" from-port="0" to-layer="141" to-port="3" />
		<edge from-layer="141" from-port="4" to-layer="142" to-port="1" />
		<edge from-layer="141" from-port="4" to-layer="146" to-port="1" />
		<edge from-layer="142" from-port="2" to-layer="144" to-port="0" />
		<edge from-layer="143" from-port="0" to-layer="144" to-port="1" />
		<edge from-layer="144" from-port="2" to-layer="214" to-port="1" />
		<edge from-layer="145" from-port="2" to-layer="146" to-port="0" />
		<edge from-layer="146" from-port="2" to-layer="148" to-port="0" />
		<edge from-layer="147" from-port="0" to-layer="148" to-port="1" />
		<edge from-layer="148" from-port="2" to-layer="214" to-port="2" />
		<edge from-layer="149" from-port="0" to-layer="172" to-port="0" />
		<edge from-layer="150" from-port="0" to-layer="153" to-port="0" />
		<edge from-layer="151" from-port="2" to-layer="153" to-port="1" />
		<edge from-layer="151" from-port="2" to-layer="164" to-port="1" />
		<edge from-layer="151" from-port="2" to-layer="205" to-port="0" />
		<edge from-layer="152" from-port="0" to-layer="153" to-port="2" />
		<edge from-layer="153" from-port="3" to-layer="155" to-port="0" />
		<edge from-layer="154" from-port="0" to-layer="167" to-port="1" />
		<edge from-layer="154" from-port="0" to-layer="165" to-port="2" />
		<edge from-layer="154" from-port="0" to-layer="165" to-port="1" />
		<edge from-layer="154" from-port="0" to-layer="155" to-port="1" />
		<edge from-layer="155" from-port="2" to-layer="156" to-port="0" />
		<edge from-layer="156" from-port="2" to-layer="157" to-port="0" />
		<edge from-layer="157" from-port="2" to-layer="171" to-port="0" />
		<edge from-layer="157" from-port="2" to-layer="180" to-port="0" />
		<edge from-layer="158" from-port="0" to-layer="162" to-port="0" />
		<edge from-layer="159" from-port="0" to-layer="160" to-port="1" />
		<edge from-layer="160" from-port="2" to-layer="162" to-port="1" />
		<edge from-layer="161" from-port="0" to-layer="162" to-port="2" />
		<edge from-layer="162" from-port="3" to-layer="166" to-port="0" />
		<edge from-layer="163" from-port="0" to-layer="164" to-port="2" />
		<edge from-layer="164" from-port="3" to-layer="165" to-port="0" />
		<edge from-layer="165" from-port="3" to-layer="166" to-port="1" />
		<edge from-layer="166" from-port="2" to-layer="167" to-port="0" />
		<edge from-layer="167" from-port="2" to-layer="168" to-port="0" />
		<edge from-layer="168" from-port="2" to-layer="170" to-port="0" />
		<edge from-layer="169" from-port="0" to-layer="170" to-port="1" />
		<edge from-layer="169" from-port="0" to-layer="189" to-port="1" />
		<edge from-layer="170" from-port="2" to-layer="171" to-port="1" />
		<edge from-layer="171" from-port="2" to-layer="172" to-port="1" />
		<edge from-layer="172" from-port="2" to-layer="200" to-port="0" />
		<edge from-layer="173" from-port="1" to-layer="174" to-port="0" />
		<edge from-layer="173" from-port="1" to-layer="179" to-port="0" />
		<edge from-layer="174" from-port="1" to-layer="176" to-port="0" />
		<edge from-layer="174" from-port="1" to-layer="192" to-port="0" />
		<edge from-layer="175" from-port="0" to-layer="176" to-port="1" />
		<edge from-layer="176" from-port="2" to-layer="178" to-port="0" />
		<edge from-layer="177" from-port="0" to-layer="178" to-port="1" />
		<edge from-layer="178" from-port="2" to-layer="179" to-port="1" />
		<edge from-layer="179" from-port="2" to-layer="195" to-port="0" />
		<edge from-layer="180" from-port="1" to-layer="194" to-port="0" />
		<edge from-layer="181" from-port="0" to-layer="186" to-port="0" />
		<edge from-layer="182" from-port="0" to-layer="184" to-port="1" />
		<edge from-layer="183" from-port="0" to-layer="184" to-port="2" />
		<edge from-layer="184" from-port="3" to-layer="186" to-port="1" />
		<edge from-layer="184" from-port="3" to-layer="202" to-port="0" />
		<edge from-layer="185" from-port="0" to-layer="186" to-port="2" />
		<edge from-layer="186" from-port="3" to-layer="187" to-port="0" />
		<edge from-layer="187" from-port="2" to-layer="188" to-port="0" />
		<edge from-layer="188" from-port="2" to-layer="189" to-port="0" />
		<edge from-layer="189" from-port="2" to-layer="190" to-port="0" />
		<edge from-layer="190" from-port="1" to-layer="193" to-port="0" />
		<edge from-layer="191" from-port="0" to-layer="192" to-port="1" />
		<edge from-layer="191" from-port="0" to-layer="195" to-port="2" />
		<edge from-layer="192" from-port="3" to-layer="193" to-port="1" />
		<edge from-layer="193" from-port="2" to-layer="194" to-port="1" />
		<edge from-layer="194" from-port="2" to-layer="198" to-port="0" />
		<edge from-layer="194" from-port="2" to-layer="195" to-port="1" />
		<edge from-layer="195" from-port="3" to-layer="197" to-port="0" />
		<edge from-layer="196" from-port="0" to-layer="197" to-port="1" />
		<edge from-layer="197" from-port="2" to-layer="199" to-port="0" />
		<edge from-layer="198" from-port="1" to-layer="199" to-port="1" />
		<edge from-layer="199" from-port="2" to-layer="200" to-port="1" />
		<edge from-layer="200" from-port="2" to-layer="207" to-port="0" />
		<edge from-layer="201" from-port="0" to-layer="202" to-port="1" />
		<edge from-layer="202" from-port="2" to-layer="206" to-port="0" />
		<edge from-layer="203" from-port="0" to-layer="206" to-port="1" />
		<edge from-layer="204" from-port="0" to-layer="205" to-port="1" />
		<edge from-layer="205" from-port="2" to-layer="206" to-port="3" />
		<edge from-layer="206" from-port="4" to-layer="207" to-port="1" />
		<edge from-layer="207" from-port="2" to-layer="212" to-port="0" />
		<edge from-layer="208" from-port="0" to-layer="209" to-port="0" />
		<edge from-layer="209" from-port="1" to-layer="212" to-port="1" />
		<edge from-layer="210" from-port="0" to-layer="211" to-port="0" />
		<edge from-layer="211" from-port="1" to-layer="212" to-port="2" />
		<edge from-layer="212" from-port="3" to-layer="214" to-port="3" />
		<edge from-layer="213" from-port="0" to-layer="214" to-port="4" />
		<edge from-layer="214" from-port="5" to-layer="216" to-port="0" />
		<edge from-layer="215" from-port="0" to-layer="216" to-port="1" />
		<edge from-layer="216" from-port="2" to-layer="218" to-port="0" />
		<edge from-layer="217" from-port="0" to-layer="218" to-port="1" />
		<edge from-layer="218" from-port="2" to-layer="221" to-port="0" />
		<edge from-layer="219" from-port="0" to-layer="220" to-port="0" />
		<edge from-layer="220" from-port="1" to-layer="221" to-port="1" />
		<edge from-layer="221" from-port="2" to-layer="222" to-port="1" />
		<edge from-layer="222" from-port="2" to-layer="229" to-port="0" />
		<edge from-layer="222" from-port="2" to-layer="249" to-port="0" />
		<edge from-layer="222" from-port="2" to-layer="236" to-port="0" />
		<edge from-layer="223" from-port="0" to-layer="224" to-port="0" />
		<edge from-layer="224" from-port="1" to-layer="237" to-port="0" />
		<edge from-layer="225" from-port="0" to-layer="226" to-port="0" />
		<edge from-layer="226" from-port="1" to-layer="235" to-port="0" />
		<edge from-layer="227" from-port="0" to-layer="228" to-port="0" />
		<edge from-layer="228" from-port="1" to-layer="229" to-port="1" />
		<edge from-layer="229" from-port="2" to-layer="231" to-port="0" />
		<edge from-layer="230" from-port="0" to-layer="231" to-port="1" />
		<edge from-layer="231" from-port="2" to-layer="233" to-port="0" />
		<edge from-layer="232" from-port="0" to-layer="233" to-port="1" />
		<edge from-layer="233" from-port="2" to-layer="234" to-port="0" />
		<edge from-layer="234" from-port="1" to-layer="235" to-port="1" />
		<edge from-layer="235" from-port="2" to-layer="236" to-port="1" />
		<edge from-layer="236" from-port="2" to-layer="237" to-port="1" />
		<edge from-layer="237" from-port="2" to-layer="244" to-port="0" />
		<edge from-layer="237" from-port="2" to-layer="240" to-port="0" />
		<edge from-layer="238" from-port="0" to-layer="239" to-port="0" />
		<edge from-layer="239" from-port="1" to-layer="240" to-port="1" />
		<edge from-layer="240" from-port="2" to-layer="241" to-port="0" />
		<edge from-layer="241" from-port="1" to-layer="245" to-port="0" />
		<edge from-layer="242" from-port="0" to-layer="243" to-port="0" />
		<edge from-layer="243" from-port="1" to-layer="244" to-port="1" />
		<edge from-layer="244" from-port="2" to-layer="245" to-port="1" />
		<edge from-layer="245" from-port="2" to-layer="248" to-port="0" />
		<edge from-layer="246" from-port="0" to-layer="247" to-port="0" />
		<edge from-layer="247" from-port="1" to-layer="248" to-port="1" />
		<edge from-layer="248" from-port="2" to-layer="249" to-port="1" />
		<edge from-layer="249" from-port="2" to-layer="254" to-port="0" />
		<edge from-layer="249" from-port="2" to-layer="261" to-port="0" />
		<edge from-layer="250" from-port="0" to-layer="251" to-port="0" />
		<edge from-layer="251" from-port="1" to-layer="260" to-port="0" />
		<edge from-layer="252" from-port="0" to-layer="253" to-port="0" />
		<edge from-layer="253" from-port="1" to-layer="254" to-port="1" />
		<edge from-layer="254" from-port="2" to-layer="256" to-port="0" />
		<edge from-layer="255" from-port="0" to-layer="256" to-port="1" />
		<edge from-layer="256" from-port="2" to-layer="258" to-port="0" />
		<edge from-layer="257" from-port="0" to-layer="258" to-port="1" />
		<edge from-layer="258" from-port="2" to-layer="259" to-port="0" />
		<edge from-layer="259" from-port="1" to-layer="260" to-port="1" />
		<edge from-layer="260" from-port="2" to-layer="261" to-port="1" />
		<edge from-layer="261" from-port="2" to-layer="262" to-port="1" />
		<edge from-layer="262" from-port="2" to-layer="263" to-port="0" />
		<edge from-layer="263" from-port="2" to-layer="266" to-port="0" />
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
