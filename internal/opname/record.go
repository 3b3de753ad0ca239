package opname

import "strings"

// FieldKind says what a field of a record holds.
type FieldKind uint8

// The kinds of field.
const (
	FieldInt    FieldKind = iota // an AttrInt without a type
	FieldBool                    // an AttrInt
	FieldString                  // an AttrString
	FieldType                    // an AttrType
	FieldEnum                    // an AttrEnum
	FieldInts                    // an AttrDenseArray of i32
	FieldArray                   // an AttrArray
	FieldRecord                  // an AttrRecord
)

// Field is one field of a record.
type Field struct {
	Name     string
	Kind     FieldKind
	Enum     string // the attribute of a FieldEnum
	Optional bool
	Default  int32 // of a FieldInt; zero if it has none
}

// Record is an attribute of the dialect that has fields.
type Record struct {
	Name   string
	Class  string // its name in MLIR's messages; empty unless it is written as <field = value, ...>
	Fields []Field
}

var records = [...]Record{
	// The version is as in a binary's header. The arrays hold AttrInt and AttrString.
	{"spirv.vce", "", []Field{{Name: "version"}, {Name: "capabilities", Kind: FieldArray}, {Name: "extensions", Kind: FieldArray}}},
	{"spirv.target_env", "", []Field{
		{Name: "triple", Kind: FieldRecord},
		{Name: "api", Kind: FieldEnum, Enum: "spirv.client_api", Optional: true},
		{Name: "vendor", Kind: FieldEnum, Enum: "spirv.vendor", Optional: true},
		{Name: "device_type", Kind: FieldEnum, Enum: "spirv.device_type", Optional: true},
		{Name: "device_id", Optional: true},
		{Name: "limits", Kind: FieldRecord},
	}},
	{"spirv.interface_var_abi", "", []Field{
		{Name: "descriptor_set"}, {Name: "binding"},
		{Name: "storage_class", Kind: FieldEnum, Enum: "spirv.storage_class", Optional: true},
	}},
	{"spirv.entry_point_abi", "SPIRV_EntryPointABIAttr", []Field{
		{Name: "workgroup_size", Kind: FieldInts, Optional: true},
		{Name: "subgroup_size", Optional: true},
		{Name: "target_width", Optional: true},
	}},
	{"spirv.resource_limits", "SPIRV_ResourceLimitsAttr", []Field{
		{Name: "max_compute_shared_memory_size", Optional: true, Default: 16384},
		{Name: "max_compute_workgroup_invocations", Optional: true, Default: 128},
		{Name: "max_compute_workgroup_size", Kind: FieldArray, Optional: true},
		{Name: "subgroup_size", Optional: true, Default: 32},
		{Name: "min_subgroup_size", Optional: true},
		{Name: "max_subgroup_size", Optional: true},
		{Name: "cooperative_matrix_properties_khr", Kind: FieldArray, Optional: true},
		{Name: "cooperative_matrix_properties_nv", Kind: FieldArray, Optional: true},
	}},
	{"spirv.linkage_attributes", "SPIRV_LinkageAttributesAttr", []Field{
		{Name: "linkage_name", Kind: FieldString}, {Name: "linkage_type", Kind: FieldEnum, Enum: "spirv.linkage_type"},
	}},
	{"spirv.cache_control_load_intel", "SPIRV_CacheControlLoadINTELAttr", []Field{
		{Name: "cache_level"}, {Name: "load_cache_control", Kind: FieldEnum, Enum: "spirv.load_cache_control"},
	}},
	{"spirv.cache_control_store_intel", "SPIRV_CacheControlStoreINTELAttr", []Field{
		{Name: "cache_level"}, {Name: "store_cache_control", Kind: FieldEnum, Enum: "spirv.store_cache_control"},
	}},
	{"spirv.coop_matrix_props_khr", "SPIRV_CooperativeMatrixPropertiesKHRAttr", []Field{
		{Name: "m_size"}, {Name: "n_size"}, {Name: "k_size"},
		{Name: "a_type", Kind: FieldType}, {Name: "b_type", Kind: FieldType}, {Name: "c_type", Kind: FieldType},
		{Name: "result_type", Kind: FieldType}, {Name: "acc_sat", Kind: FieldBool}, {Name: "scope", Kind: FieldEnum, Enum: "spirv.scope"},
	}},
	{"spirv.coop_matrix_props_nv", "SPIRV_CooperativeMatrixPropertiesNVAttr", []Field{
		{Name: "m_size"}, {Name: "n_size"}, {Name: "k_size"},
		{Name: "a_type", Kind: FieldType}, {Name: "b_type", Kind: FieldType}, {Name: "c_type", Kind: FieldType},
		{Name: "result_type", Kind: FieldType}, {Name: "scope", Kind: FieldEnum, Enum: "spirv.scope"},
	}},
	{Name: "spirv.null"},
	{Name: "spirv.undef"},
}

// RecordNamed returns the record with the given name, such as "spirv.vce", or nil.
func RecordNamed(name string) *Record {
	for i := range records {
		if records[i].Name == name {
			return &records[i]
		}
	}
	return nil
}

// IsBare reports whether a FieldEnum is written without angle brackets.
func (f Field) IsBare() bool { return strings.HasSuffix(f.Enum, "_cache_control") }
