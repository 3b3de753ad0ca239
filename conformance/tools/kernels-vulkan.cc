// kernels-vulkan < JOB   Runs compute kernels on Vulkan, as kernels-dawn runs their translations.
//
// ../kernels/job_test.go writes the job. The reply is a blob for each buffer as the first run leaves it,
// then one with the nanoseconds of each further run.
#include <chrono>
#include <cstring>

#include "vulkan-device.h"

namespace {

struct Buffer {
    VkBuffer handle;
    char* bytes;
    size_t size;
};

Buffer read_buffer() {
    std::string contents = read_blob();
    Buffer buffer{.size = contents.size()};
    VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = buffer.size, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    check(vkCreateBuffer(device, &info, nullptr, &buffer.handle), "vkCreateBuffer");
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
    // All of lavapipe's memory is of one type, which the host sees.
    VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    VkDeviceMemory memory;
    check(vkAllocateMemory(device, &allocation, nullptr, &memory), "vkAllocateMemory");
    check(vkBindBufferMemory(device, buffer.handle, memory, 0), "vkBindBufferMemory");
    check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&buffer.bytes)), "vkMapMemory");
    std::memcpy(buffer.bytes, contents.data(), buffer.size);
    return buffer;
}

VkPipeline read_pipeline(VkPipelineLayout layout) {
    std::string code = read_blob();
    VkShaderModuleCreateInfo module_info{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size(), .pCode = reinterpret_cast<const u32*>(code.data())};
    VkShaderModule module;
    check(vkCreateShaderModule(device, &module_info, nullptr, &module), "vkCreateShaderModule");
    std::vector<VkSpecializationMapEntry> entries(read_word());
    std::vector<u32> values;
    for (auto& entry : entries) {
        entry = {read_word(), u32(4 * values.size()), 4};
        values.push_back(read_word());
    }
    VkSpecializationInfo constants{u32(entries.size()), entries.data(), 4 * values.size(), values.data()};
    VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module, .pName = "main", .pSpecializationInfo = &constants},
        .layout = layout};
    VkPipeline pipeline;
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "vkCreateComputePipelines");
    return pipeline;
}

// Returns what records one dispatch. Its bindings are storage buffers of set 0, numbered from 0.
std::function<void()> read_dispatch(const std::vector<Buffer>& buffers) {
    std::vector<VkDescriptorBufferInfo> bound(read_word());
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (auto& info : bound) {
        info = {buffers.at(read_word()).handle, 0, VK_WHOLE_SIZE};
        bindings.push_back({u32(bindings.size()), VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT});
    }
    u32 count = bindings.size();
    VkDescriptorSetLayoutCreateInfo set_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = bindings.data()};
    VkDescriptorSetLayout set_layout;
    check(vkCreateDescriptorSetLayout(device, &set_info, nullptr, &set_layout), "vkCreateDescriptorSetLayout");
    VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count};
    VkDescriptorPoolCreateInfo pool_info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size};
    VkDescriptorPool pool;
    check(vkCreateDescriptorPool(device, &pool_info, nullptr, &pool), "vkCreateDescriptorPool");
    VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &set_layout};
    VkDescriptorSet set;
    check(vkAllocateDescriptorSets(device, &allocation, &set), "vkAllocateDescriptorSets");
    for (u32 i = 0; i < count; i++) {
        VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = i, .descriptorCount = 1,
                                   .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &bound[i]};
        vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
    }

    VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, 256};
    VkPipelineLayoutCreateInfo layout_info{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 1, &range};
    VkPipelineLayout layout;
    check(vkCreatePipelineLayout(device, &layout_info, nullptr, &layout), "vkCreatePipelineLayout");
    VkPipeline pipeline = read_pipeline(layout);
    std::string push = read_blob();
    push.resize(range.size);
    u32 x = read_word(), y = read_word(), z = read_word();
    return [=] {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
        vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size, push.data());
        vkCmdDispatch(commands, x, y, z);
        barrier();
    };
}

}  // namespace

int main() {
    open_device();
    std::vector<Buffer> buffers(read_word());
    for (auto& buffer : buffers) buffer = read_buffer();
    std::vector<std::function<void()>> dispatches(read_word());
    for (auto& dispatch : dispatches) dispatch = read_dispatch(buffers);
    auto run = [&] { submit([&] { for (auto& dispatch : dispatches) dispatch(); }); };

    run();
    for (auto& buffer : buffers) reply({buffer.bytes, buffer.size});
    std::vector<int64_t> times(read_word());
    for (auto& time : times) {
        auto start = std::chrono::steady_clock::now();
        run();
        time = std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
    }
    reply({reinterpret_cast<const char*>(times.data()), 8 * times.size()});
    std::_Exit(0);
}
